#include "plugins/plugins.h"

#include "core/store/project.h"
#include "plugins/adapters.h"

#include <QCoreApplication>
#include <QDir>
#include <QSettings>

namespace kinelens {
namespace {

constexpr auto foldersKey = "plugin_folders"_L1;

struct Found {
    std::deque<PluginFile> files;
    QList<PluginListing> refusedFolders;
};

/// Never destroyed, since registries and LibTorch hold plugins' code until the very end.
Found& found() {
    static auto* const all = new Found;
    return *all;
}

/// Projects are passed around, and the current folder may be anybody's, so neither may bring code.
QString objectionTo(const QString& folder) {
    if (QDir::isRelativePath(folder)) return u"It is not a full path, so it would depend on the current folder."_s;
    if (!QFileInfo(folder).isDir()) return u"There is no such folder."_s;
    for (QDir above(QFileInfo(folder).canonicalFilePath());;) {
        if (Project::existsAt(above.path())) return u"It is within the project %1."_s.arg(above.path());
        if (!above.cdUp()) return {};
    }
}

void enter(const PluginFile& plugin) {
    const auto isTwin = [&](const PluginFile& other) {
        return &other != &plugin && other.refusal().isEmpty() && other.role() == plugin.role() &&
               other.name() == plugin.name();
    };
    if (const auto twin = std::ranges::find_if(found().files, isTwin); twin != found().files.end())
        fail(u"%1 has taken its name."_s.arg(twin->path()));
    if (plugin.role() == u"importer")
        addImporter(plugin);
    else if (plugin.role() == u"exporter")
        addExporter(plugin);
    else if (plugin.role() == u"model")
        addModel(plugin);
    else if (plugin.role() != u"panel")
        fail(u"This Kinelens has no plugins of the kind %1."_s.arg(inQuotes(plugin.role())));
}

void registerFolder(const QString& folder) {
    for (const QFileInfo& entry : QDir(folder).entryInfoList(QDir::Files, QDir::Name)) {
        const QString path = entry.canonicalFilePath();
        if (!QLibrary::isLibrary(path) || std::ranges::contains(found().files, path, &PluginFile::path)) continue;
        PluginFile& plugin = found().files.emplace_back(path);
        if (!plugin.refusal().isEmpty()) continue;
        if (const auto entered = attempt([&] { enter(plugin); }); !entered) plugin.refuseFor(entered.error().message);
    }
}

} // namespace

void registerPlugins() {
    // The user's come first, so that they can stand in for the installation's.
    for (const QString& folder :
         qEnvironmentVariable("KINELENS_PLUGIN_PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts) +
             savedPluginFolders())
        if (const QString objection = objectionTo(folder); objection.isEmpty())
            registerFolder(folder);
        else
            found().refusedFolders << PluginListing{folder, objection};
    registerFolder(QCoreApplication::applicationDirPath() + u'/' + QLatin1StringView(KINELENS_PLUGIN_FOLDER));
}

const std::deque<PluginFile>& pluginFiles() {
    return found().files;
}

QList<PluginListing> listPlugins() {
    QList<PluginListing> all = found().refusedFolders;
    for (const PluginFile& file : found().files)
        all << PluginListing{file.path(), file.problem(), file.name(), file.role(), file.title()};
    return all;
}

QStringList savedPluginFolders() {
    return QSettings().value(foldersKey).toStringList();
}

void savePluginFolder(const QString& folder) {
    const QString path = QDir(folder).absolutePath();
    if (const QString objection = folder.isEmpty() ? u"It has no name."_s : objectionTo(path); !objection.isEmpty())
        refuse(u"Plugins cannot come from %1. %2"_s.arg(inQuotes(folder), objection));
    if (!savedPluginFolders().contains(path)) QSettings().setValue(foldersKey, savedPluginFolders() << path);
}

void forgetPluginFolder(const QString& folder) {
    QStringList folders = savedPluginFolders();
    if (folders.removeAll(QDir(folder).absolutePath()) == 0)
        refuse(u"%1 is not among the saved folders of plugins."_s.arg(folder));
    QSettings().setValue(foldersKey, folders);
}

} // namespace kinelens
