#include "widgets/common/commands.h"

#include "core/text.h"

#include <QMenuBar>

namespace kinelens {

QAction* Commands::add(const QString& menu, const QString& text, const QList<QKeySequence>& keys, QObject* owner,
                       const std::function<void()>& run) const {
    auto* action = new QAction(text, owner);
    action->setShortcuts(keys);
    QObject::connect(action, &QAction::triggered, owner, run);
    add(menu, action);
    return action;
}

void Commands::add(const QString& menu, QAction* action) const {
    this->menu(menu)->addAction(action);
}

QMenu* Commands::menu(const QString& title) const {
    for (const QAction* entry : menuBar_->actions())
        if (entry->iconText() == title) return entry->menu();
    return menuBar_->addMenu(u'&' + title);
}

void Commands::hideEmptyMenus() const {
    for (QAction* entry : menuBar_->actions())
        entry->setVisible(!entry->menu()->isEmpty());
}

QList<Commands::Entry> Commands::all() const {
    QList<Entry> entries;
    for (const QAction* entry : menuBar_->actions())
        for (QAction* action : entry->menu()->actions())
            if (action->isVisible() && !action->isSeparator() && action->menu() == nullptr)
                entries << Entry{
                    .menu = entry->iconText(), .text = action->text().replace(u"&&"_s, u"&"_s), .action = action};
    return entries;
}

} // namespace kinelens
