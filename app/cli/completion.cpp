#include "actions/sweep/comparisons.h"
#include "app/cli/options/options.h"
#include "core/store/run_store.h"
#include "models/model.h"

namespace kinelens {
namespace {

QStringList runsAmong(const QStringList& words) {
    QStringList names;
    if (const auto folder = std::ranges::find_if(words, Project::existsAt); folder != words.end())
        for (const StoredRun& run : StoredRun::all(Project::open(*folder)))
            names << run.name();
    return names;
}

QStringList valuesOf(const QString& option, const QStringList& words) {
    if (option == u"--model") return models().names();
    if (option == u"--preset") return presetNames();
    if (option == u"--compare") return comparisons().names();
    if (option == u"--device") return {u"auto"_s, u"cpu"_s, u"cuda"_s};
    if (option == u"--format" && words.first() == u"export") return exportFormats().names();
    if (QStringList{u"--run"_s, u"--vs"_s, u"--teacher"_s, u"--init"_s}.contains(option)) return runsAmong(words);
    const Model* model = models().find(words.value(words.indexOf(u"--model") + 1));
    if (model != nullptr && option == u"--input") return model->inputs;
    QStringList keys;
    if (model != nullptr && (option == u"--set" || option == u"--vary"))
        for (const Setting& setting : model->settings())
            keys << setting.name + u'=';
    return keys;
}

QStringList candidates(const CLI::App& app, const QStringList& words, const QString& begun) {
    const CLI::App* command = words.isEmpty() ? &app : app.get_subcommand_no_throw(words.first().toStdString());
    if (command == nullptr) return {};
    QStringList names;
    if (begun.startsWith(u'-')) {
        for (const CLI::Option* option : command->get_options())
            for (const std::string& name : option->get_lnames())
                names << u"--"_s + QString::fromStdString(name);
    } else if (words.isEmpty()) {
        for (const CLI::App* each : app.get_subcommands({}))
            names << QString::fromStdString(each->get_name());
    } else if (words.size() == 2 && command->get_option_no_throw("FINDING") != nullptr) {
        names = findings().names();
    } else {
        names = valuesOf(words.last(), words);
    }
    return names;
}

} // namespace

QStringList completions(const CLI::App& app, QStringList words) {
    const QString begun = words.isEmpty() ? QString() : words.takeLast();
    QStringList names = attempt([&] { return candidates(app, words, begun); }).value_or(QStringList());
    names.removeIf([&](const QString& name) { return !name.startsWith(begun) || name.contains(u'\n'); });
    return names;
}

} // namespace kinelens
