#pragma once

#include "plugins/plugins.h"

#include <QDialog>

class QLabel;
class QListWidget;
class QTreeWidget;

namespace kinelens {

/// The plugins, why any cannot be used, and the folders that they may come from.
class PluginsDialog : public QDialog {
public:
    explicit PluginsDialog(QWidget* parent);

private:
    void list(const QList<PluginListing>& plugins);
    void changeFolders(void (*change)(const QString&), const QString& folder);

    QTreeWidget* plugins_;
    QListWidget* folders_;
    QLabel* message_;
};

} // namespace kinelens
