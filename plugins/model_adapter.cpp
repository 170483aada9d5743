#include "core/json.h"
#include "models/skeleton/skeleton_models.h"
#include "plugins/adapters.h"
#include "plugins/include/kinelens/plugin.h"

namespace kinelens {
namespace {

Setting settingOf(const QJsonValue& declared) {
    using enum Setting::Type;
    static const QMap<QString, Setting::Type> types{{u"integer"_s, Integer},
                                                    {u"integers"_s, Integers},
                                                    {u"real"_s, Real},
                                                    {u"switch"_s, Switch},
                                                    {u"choice"_s, Choice}};
    const QString name = declared[u"name"].toString(), type = declared[u"type"].toString();
    if (name.isEmpty() || !types.contains(type))
        fail(u"Each of its settings needs a name, and a type: %1."_s.arg(types.keys().join(u", ")));
    return {.name = name,
            .help = declared[u"help"].toString(),
            .type = types[type],
            .lowest = declared[u"lowest"].toDouble(),
            .highest = declared[u"highest"].toDouble(1e9),
            .choices = declared[u"choices"].toVariant().toStringList(),
            .inherited = true};
}

} // namespace

void addModel(const PluginFile& plugin) {
    const auto create = [&plugin](const Layout& layout, const engine::NetworkSpec& spec, const Recipe& recipe) {
        return plugin.as<plugin::Model>().createNetwork({.frames = spec.size("frames"),
                                                         .people = spec.size("people"),
                                                         .joints = layout.jointCount(),
                                                         .channels = spec.size("channels"),
                                                         .parents = layout.parents,
                                                         .settings = recipe.settings});
    };
    Model model = skeletonModel(plugin.name(), plugin.title(), {.outside = create});
    QJsonObject defaults;
    for (const QJsonValue declared : plugin.declaration()[u"settings"].toArray()) {
        const Setting setting = settingOf(declared);
        if (std::ranges::contains(model.settings(), setting.name, &Setting::name))
            fail(u"Its setting %1 has a name that is taken."_s.arg(inQuotes(setting.name)));
        defaults[setting.name] = setting.parse(Setting::format(declared[u"default"]));
        model.ownSettings << setting;
    }
    const QJsonObject presets = plugin.declaration()[u"presets"].toObject();
    for (const auto& [name, values] : presets.asKeyValueRange())
        for (const QString& key : values.toObject().keys())
            model.setting(key).parse(Setting::format(values[key]));
    model.ownPresets = [=](const QString& preset) {
        return overlaid(overlaid(models().get(u"agcnnet"_s).preset(preset), defaults), presets[preset].toObject());
    };
    models().add(model);
}

} // namespace kinelens
