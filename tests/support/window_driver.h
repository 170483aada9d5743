#pragma once

#include "app/window/main_window.h"
#include "tests/support/test_support.h"
#include "widgets/workbench.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QLineEdit>
#include <QScreen>

namespace kinelens::testing {

template <typename Widget = QWidget>
Widget* child(const QObject* parent, const char* name = nullptr) {
    for (auto* found : parent->findChildren<Widget*>(QAnyStringView(name)))
        if (found->isVisible()) return found;
    fail(u"No %1 %2 is showing."_s.arg(Widget::staticMetaObject.className(), name));
}

/// Lets the window work until the condition holds.
template <typename Condition>
void waitUntil(const char* what, const Condition& condition) {
    if (!QTest::qWaitFor(condition, 120'000)) fail(u"Gave up waiting until %1."_s.arg(what));
}

/// With no window manager, nothing else gives a window the keyboard.
inline void activate(QWidget* window) {
    waitUntil("the window shows",
              [&] { return window->windowHandle() != nullptr && window->windowHandle()->isExposed(); });
    window->activateWindow();
    waitUntil("the window is active", [&] { return window->isActiveWindow(); });
}

/// Through the window, as real keys go, so that shortcuts and focus count.
inline void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(QGuiApplication::focusWindow(), key, modifiers);
}

inline void type(const QString& text) {
    for (const QChar letter : text)
        QTest::keyClick(QGuiApplication::focusWindow(), letter.toLatin1());
}

inline void retype(QLineEdit* edit, const QString& text) {
    edit->setFocus();
    edit->selectAll();
    press(Qt::Key_Backspace);
    type(text);
}

inline void click(QWidget* widget, std::optional<QPointF> position = {}) {
    QTest::mouseClick(widget, Qt::LeftButton, {}, position.value_or(widget->rect().center()).toPoint());
}

inline QDialog* openDialog(QWidget* window, Qt::Key key) {
    press(key, Qt::ControlModifier);
    auto* dialog = child<QDialog>(window);
    activate(dialog);
    return dialog;
}

inline void acceptWhenReady(QDialog* dialog) {
    QWidget* window = dialog->parentWidget()->window();
    auto* accept = child<QAbstractButton>(dialog, "accept");
    waitUntil("the dialog can be accepted", [&] { return accept->isEnabled(); });
    click(accept);
    activate(window);
}

/// What the X server shows where the widget is.
inline QImage onScreen(const QWidget* widget) {
    const QPoint corner = widget->mapToGlobal(QPoint());
    return widget->screen()->grabWindow(0, corner.x(), corner.y(), widget->width(), widget->height()).toImage();
}

/// The box around the pixels that pass the test.
template <typename Test>
QRect extentOf(const QImage& image, const Test& test) {
    QRect extent;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (test(image.pixelColor(x, y))) extent |= QRect(x, y, 1, 1);
    return extent;
}

} // namespace kinelens::testing
