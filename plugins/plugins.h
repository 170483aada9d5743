#pragma once

#include "plugins/plugin_file.h"

#include <deque>

namespace kinelens {

/// Enters the plugins of the installation, and of the folders that the user has named, into the registries. Call it
/// once, with an application in place and before any other thread starts. It never throws.
void registerPlugins();

/// Every library that it came across, used or not. Panels are taken from here.
const std::deque<PluginFile>& pluginFiles();

struct PluginListing {
    QString path;
    QString problem; ///< Empty for one that works.
    QString name;
    QString role;
    QString title;
};

/// Those, each of which it tries to load, and the named folders that were passed over.
QList<PluginListing> listPlugins();

/// Those that are kept in the user's settings. KINELENS_PLUGIN_PATH names more. A change holds from the next start.
QStringList savedPluginFolders();
void savePluginFolder(const QString& folder);
void forgetPluginFolder(const QString& folder);

} // namespace kinelens
