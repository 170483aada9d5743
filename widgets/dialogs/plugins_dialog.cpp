#include "widgets/dialogs/plugins_dialog.h"

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFuture>
#include <QListWidget>
#include <QPushButton>
#include <QTreeWidget>

namespace kinelens {

PluginsDialog::PluginsDialog(QWidget* parent)
    : QDialog(parent), plugins_(new QTreeWidget), folders_(new QListWidget),
      message_(quietLabel(u"A plugin is a program, and can do whatever you can. Add only folders that you trust."_s,
                          Wrap::Yes)) {
    setWindowTitle(u"Plugins"_s);
    setAttribute(Qt::WA_DeleteOnClose);
    plugins_->setAccessibleName(u"Plugins"_s);
    plugins_->setHeaderLabels({u"Name"_s, u"Kind"_s, u"What it is, or why it is not in use"_s});
    plugins_->setRootIsDecorated(false);
    folders_->setAccessibleName(u"Your folders of plugins"_s);
    folders_->addItems(savedPluginFolders());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    const QPushButton* add = buttons->addButton(u"Add a folder…"_s, QDialogButtonBox::ActionRole);
    QPushButton* remove = buttons->addButton(u"Remove the folder"_s, QDialogButtonBox::ActionRole);
    remove->setEnabled(false);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(plugins_, 3);
    layout->addWidget(headingLabel(folders_->accessibleName()));
    layout->addWidget(folders_, 1);
    layout->addWidget(message_);
    layout->addWidget(buttons);
    resize(760, 460);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(plugins_, &QTreeWidget::itemSelectionChanged, this, [this] {
        for (const QTreeWidgetItem* item : plugins_->selectedItems())
            message_->setText(item->data(0, Qt::UserRole).toString());
    });
    connect(folders_, &QListWidget::currentRowChanged, remove, [remove](int row) { remove->setEnabled(row >= 0); });
    connect(add, &QPushButton::clicked, this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, u"A folder of plugins"_s);
        if (!folder.isEmpty()) changeFolders(savePluginFolder, folder);
    });
    connect(remove, &QPushButton::clicked, this,
            [this] { changeFolders(forgetPluginFolder, folders_->currentItem()->text()); });
    // Trying a model loads LibTorch.
    QtFuture::makeReadyVoidFuture()
        .then(QtFuture::Launch::Async, [] { return listPlugins(); })
        .then(this, [this](const QList<PluginListing>& plugins) { list(plugins); });
}

void PluginsDialog::list(const QList<PluginListing>& plugins) {
    for (const PluginListing& entry : plugins) {
        const QString name = entry.name.isEmpty() ? QDir(entry.path).dirName() : entry.name;
        auto* item =
            new QTreeWidgetItem(plugins_, {name, entry.role, entry.problem.isEmpty() ? entry.title : entry.problem});
        item->setData(0, Qt::UserRole, QString(entry.path + u'\n' + entry.problem));
        if (!entry.problem.isEmpty()) item->setForeground(2, wrongColour());
    }
}

void PluginsDialog::changeFolders(void (*change)(const QString&), const QString& folder) {
    const auto changed = attempt([&] { change(folder); });
    message_->setText(changed ? u"That holds from the next time that Kinelens starts."_s : changed.error().message);
    folders_->clear();
    folders_->addItems(savedPluginFolders());
}

} // namespace kinelens
