#include "widgets/dialogs/command_palette.h"

#include "core/text.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

namespace kinelens {

CommandPalette::CommandPalette(const Commands& commands, QWidget* parent)
    : QDialog(parent), search_(new QLineEdit), list_(new QTreeWidget) {
    setWindowTitle(u"Commands and keys"_s);
    setAttribute(Qt::WA_DeleteOnClose);
    search_->setPlaceholderText(u"Find a command"_s);
    list_->setHeaderLabels({u"command"_s, u"keys"_s});
    list_->setRootIsDecorated(false);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    for (const auto& [menu, text, action] : commands.all()) {
        auto* item =
            new QTreeWidgetItem(list_, {menu + u": "_s + text, action->shortcut().toString(QKeySequence::NativeText)});
        item->setDisabled(!action->isEnabled());
        actions_ << action;
    }
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(search_);
    layout->addWidget(list_);
    resize(520, 560);

    connect(search_, &QLineEdit::textChanged, this, &CommandPalette::narrow);
    connect(search_, &QLineEdit::returnPressed, this, &CommandPalette::runChosen);
    connect(list_, &QTreeWidget::itemActivated, this, &CommandPalette::runChosen);
    narrow();
}

void CommandPalette::keyPressEvent(QKeyEvent* event) {
    QTreeWidgetItem* next = nullptr;
    if (event->key() == Qt::Key_Down) next = list_->itemBelow(list_->currentItem());
    if (event->key() == Qt::Key_Up) next = list_->itemAbove(list_->currentItem());
    if (next != nullptr) list_->setCurrentItem(next);
    QDialog::keyPressEvent(event);
}

void CommandPalette::narrow() {
    const QStringList words = search_->text().split(u' ', Qt::SkipEmptyParts);
    list_->setCurrentItem(nullptr);
    for (int row = 0; row < list_->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = list_->topLevelItem(row);
        const auto found = [&](const QString& word) { return item->text(0).contains(word, Qt::CaseInsensitive); };
        item->setHidden(!std::ranges::all_of(words, found));
        if (!item->isHidden() && !item->isDisabled() && list_->currentItem() == nullptr) list_->setCurrentItem(item);
    }
}

void CommandPalette::runChosen() {
    const QPointer<QAction> action = actions_.value(list_->indexOfTopLevelItem(list_->currentItem()));
    if (!action) return;
    accept();
    action->trigger();
}

} // namespace kinelens
