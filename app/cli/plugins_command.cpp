#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "plugins/plugins.h"

namespace kinelens {

ExitCode pluginsCommand(const Arguments& arguments) {
    if (!arguments.addedFolder.isEmpty()) savePluginFolder(arguments.addedFolder);
    if (!arguments.removedFolder.isEmpty()) forgetPluginFolder(arguments.removedFolder);
    if (!arguments.addedFolder.isEmpty() || !arguments.removedFolder.isEmpty()) {
        if (arguments.json)
            printJson(QJsonArray::fromStringList(savedPluginFolders()));
        else
            printLine(savedPluginFolders().isEmpty()
                          ? u"No folder of plugins is saved."_s
                          : u"Saved folders of plugins:\n"_s + savedPluginFolders().join(u'\n'));
        return ExitCode::Done;
    }
    QList<QJsonObject> records;
    QList<QStringList> rows{{u"name"_s, u"kind"_s, u"title"_s, u"file"_s}};
    QStringList problems;
    for (const PluginListing& entry : listPlugins()) {
        records << QJsonObject{{u"name"_s, entry.name},
                               {u"kind"_s, entry.role},
                               {u"title"_s, entry.title},
                               {u"path"_s, entry.path},
                               {u"problem"_s, entry.problem.isEmpty() ? QJsonValue() : entry.problem}};
        if (entry.problem.isEmpty())
            rows << QStringList{entry.name, entry.role, entry.title, entry.path};
        else
            problems << entry.path + u"\n    "_s + entry.problem;
    }
    printRecords(records, rows, arguments.json);
    if (!arguments.json && !problems.isEmpty()) printLine(u"\nNot in use:\n"_s + problems.join(u'\n'));
    return ExitCode::Done;
}

} // namespace kinelens
