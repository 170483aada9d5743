#pragma once

#include <QDialog>
#include <QTimer>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace kinelens {

/// A dialog that tries out its request in the background after each change, says what would happen, and can be
/// accepted only while that holds.
class CheckedDialog : public QDialog {
    Q_OBJECT

public:
    CheckedDialog(const QString& title, const QString& verb, QWidget* parent);

protected:
    QVBoxLayout* body() const { return body_; }
    void setVerb(const QString& verb);
    /// Call on every change.
    void recheck();
    /// Starts the check, which ends by calling conclude() with this ticket.
    virtual void check(int ticket) = 0;
    /// Returns false, and does nothing, if the request has changed since.
    bool conclude(int ticket, bool acceptable, const QString& text);

private:
    QVBoxLayout* body_;
    QLabel* verdict_;
    QPushButton* accept_;
    QTimer pause_;
    int ticket_ = 0;
};

} // namespace kinelens
