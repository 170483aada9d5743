#include "app/cli/train_help.h"

#include "actions/sweep/comparisons.h"
#include "models/model.h"

namespace kinelens {
namespace {

constexpr int nameWidth = 16;

/// "quick 40; paper 60 (agcnnet) or 120 (aagcn); best 120"
QString presetValues(const QString& setting, const QList<const Model*>& among) {
    QStringList presets;
    for (const QString& preset : presetNames()) {
        QMap<QString, QStringList> modelsByValue;
        for (const Model* model : among)
            modelsByValue[Setting::format(model->preset(preset).value(setting))] << model->name;
        QStringList values;
        for (const auto& [value, names] : modelsByValue.asKeyValueRange())
            values << (value.isEmpty() ? u"none"_s : value) +
                          (modelsByValue.size() > 1 ? u" (%1)"_s.arg(names.join(u", ")) : QString());
        presets << preset + u' ' + values.join(u" or ");
    }
    return presets.join(u"; ");
}

/// A name can mean one thing for some models, and another for others.
QStringList settingsHelp(const QString& kind, const QString& indent) {
    QList<std::pair<Setting, QList<const Model*>>> found;
    for (const Model& model : models())
        for (const Setting& setting : model.streamKind == kind ? model.settings() : QList<Setting>()) {
            const auto same =
                std::ranges::find(found, setting.help, [](const auto& entry) { return entry.first.help; });
            (same != found.end() ? *same : found.emplaceBack(setting, QList<const Model*>())).second << &model;
        }
    if (found.isEmpty()) return {};
    QStringList lines{QString(), u"SETTINGS FOR %1 MODELS:"_s.arg(kind.toUpper())};
    for (const auto& [setting, among] : std::as_const(found)) {
        QStringList names;
        for (const Model* model : among)
            names << model->name;
        lines << u"  "_s + setting.name.leftJustified(nameWidth) + setting.help +
                     (names.size() <= 2 ? u" (%1)"_s.arg(names.join(u", ")) : QString()) + indent + u"takes "_s +
                     setting.allowed() + indent + presetValues(setting.name, among);
    }
    return lines;
}

} // namespace

QString sweepHelp() {
    QStringList lines{u"COMPARISONS:"_s};
    for (const Comparison& comparison : comparisons())
        lines << u"  "_s + comparison.name.leftJustified(nameWidth) + comparison.title;
    return lines.join(u'\n');
}

QString trainHelp() {
    const QString indent = u'\n' + QString(nameWidth + 2, u' ');
    QStringList lines{u"MODELS:"_s};
    for (const Model& model : models())
        lines << u"  "_s + model.name.leftJustified(nameWidth) + model.summary + indent + u"inputs: "_s +
                     model.inputs.join(u", ");
    for (const QString& kind : streamKinds().names())
        lines << settingsHelp(kind, indent);
    return lines.join(u'\n');
}

} // namespace kinelens
