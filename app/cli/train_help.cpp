#include "app/cli/train_help.h"

#include "actions/sweep/comparisons.h"
#include "models/model.h"

namespace kinelens {
namespace {

constexpr int nameWidth = 16;

/// "quick 40; paper 60 (agcnnet) or 120 (aagcn); best 120"
QString presetValues(const QString& setting) {
    QStringList presets;
    for (const QString& preset : presetNames()) {
        QMap<QString, QStringList> modelsByValue;
        for (const Model& model : models())
            if (const QJsonValue value = model.preset(preset).value(setting); !value.isUndefined())
                modelsByValue[Setting::format(value)] << model.name;
        QStringList values;
        for (const auto& [value, names] : modelsByValue.asKeyValueRange())
            values << (value.isEmpty() ? u"none"_s : value) +
                          (modelsByValue.size() > 1 ? u" (%1)"_s.arg(names.join(u", ")) : QString());
        presets << preset + u' ' + values.join(u" or ");
    }
    return presets.join(u"; ");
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
    lines << QString() << u"SETTINGS:"_s;
    QStringList listed;
    for (const Model& model : models())
        for (const Setting& setting : model.settings()) {
            if (listed.contains(setting.name)) continue;
            listed << setting.name;
            lines << u"  "_s + setting.name.leftJustified(nameWidth) + setting.help + indent + u"takes "_s +
                         setting.allowed() + indent + presetValues(setting.name);
        }
    return lines.join(u'\n');
}

} // namespace kinelens
