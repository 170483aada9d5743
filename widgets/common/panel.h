#pragma once

#include <QPointer>
#include <QWidget>

class QHBoxLayout;
class QVBoxLayout;

namespace kinelens {

/// A titled part of the window, which can be enlarged to fill it.
class Panel : public QWidget {
public:
    explicit Panel(const QString& title, QWidget* parent = nullptr);

protected:
    void addToTitleBar(QWidget* control);
    QVBoxLayout* body() const { return body_; }

private:
    void setEnlarged(bool enlarged);

    QHBoxLayout* titleBar_;
    QVBoxLayout* body_;
    QList<QPointer<QWidget>> pushedAside_;
};

} // namespace kinelens
