#pragma once

#include <QFrame>

class QLabel;
class QPushButton;

namespace kinelens {

/// A line across the top of the window for hints, results and errors. It never takes the keyboard or blocks.
class Banner : public QFrame {
    Q_OBJECT

public:
    enum class Tone : quint8 { Hint, Problem };

    explicit Banner(QWidget* parent = nullptr);

    /// `details` open from a button.
    void say(const QString& text, Tone tone = Tone::Hint, const QString& details = {});
    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void showDetails();

    QLabel* text_;
    QPushButton* detailsButton_;
    QString details_;
    Tone tone_ = Tone::Hint;
};

} // namespace kinelens
