#pragma once

#include <QAction>

class QMenuBar;

namespace kinelens {

/// Where commands are registered. The menus hold them all, so the keys, the palette and the list of keys follow from
/// the one registration.
class Commands {
public:
    explicit Commands(QMenuBar* menuBar) : menuBar_(menuBar) {}

    /// The command goes when its owner does. Menus appear in the order in which they are first named.
    QAction* add(const QString& menu, const QString& text, const QList<QKeySequence>& keys, QObject* owner,
                 const std::function<void()>& run) const;
    void add(const QString& menu, QAction* action) const;
    QMenu* menu(const QString& title) const;
    void hideEmptyMenus() const;

    struct Entry {
        QString menu;
        QString text;
        QAction* action;
    };

    /// Those that are visible.
    QList<Entry> all() const;

private:
    QMenuBar* menuBar_;
};

} // namespace kinelens
