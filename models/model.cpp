#include "models/model.h"

#include "core/files.h"
#include "core/json.h"
#include "models/events/event_models.h"
#include "models/skeleton/six_stream.h"
#include "models/skeleton/skeleton_models.h"
#include "models/training_settings.h"
#include "models/video/video_models.h"

namespace kinelens {
namespace {

constexpr auto extendsKey = "extends"_L1;

QJsonObject presetFile(const QString& model) {
    for (const QString& path : resourceFiles(u"presets"_s))
        if (path.endsWith(u'/' + model + u".json"_s)) return readJsonObject(path);
    fail(u"The model %1 has no presets."_s.arg(inQuotes(model)));
}

/// A file can extend another model's, and a preset another preset, each by one step.
QJsonObject presetValues(const QString& model, const QString& preset) {
    QJsonObject file = presetFile(model);
    if (file.contains(extendsKey)) file = overlaid(presetFile(file.value(extendsKey).toString()), file);
    const QJsonObject values = file.value(preset).toObject();
    return overlaid(file.value(values[extendsKey].toString()).toObject(), values);
}

} // namespace

Registry<Model>& models() {
    static Registry<Model> all = [] {
        Registry<Model> registry(u"model"_s, {});
        for (const Model& model : skeletonNetworks())
            registry.add(model);
        registry.add(sixStreamModel());
        for (const Model& model : eventModels() + videoModels())
            registry.add(model);
        return registry;
    }();
    return all;
}

const Model& modelOf(const Recipe& recipe) {
    if (const Model* model = models().find(recipe.model)) return *model;
    fail(u"The run's network needs the plugin of the model %1, which is not loaded."_s.arg(inQuotes(recipe.model)));
}

QStringList presetNames() {
    return {u"quick"_s, u"paper"_s, u"best"_s};
}

const StreamInfo* Model::streamOf(const Clip& clip, const QString& input) const {
    if (guides.contains(input) && guideOf(clip, input) == nullptr) return nullptr;
    const StreamInfo* readyMade = clip.stream(input);
    return readyMade != nullptr ? readyMade : clip.stream(streamKind);
}

const StreamInfo* Model::guideOf(const Clip& clip, const QString& input) const {
    const StreamInfo* own = clip.stream(streamKind);
    return own != nullptr && guides.contains(input) ? guides[input].find(*own, clip.streams) : nullptr;
}

QString Model::needs(const QString& input) const {
    return streamKinds().get(streamKind).noun + (guides.contains(input) ? u" and "_s + guides[input].noun : QString());
}

std::shared_ptr<const Stream> Model::open(const Clip& clip, const QString& input, const StreamOpener& opener) const {
    const StreamInfo* own = streamOf(clip, input);
    if (own == nullptr) fail(u"It lacks %1."_s.arg(needs(input)));
    const StreamInfo* guide = guideOf(clip, input);
    return guide != nullptr ? guides[input].open(*own, *guide, opener) : opener(*own);
}

QList<Setting> Model::settings() const {
    return trainingSettings() + ownSettings;
}

Setting Model::setting(const QString& settingName) const {
    QStringList names;
    for (const Setting& candidate : settings()) {
        if (candidate.name == settingName) return candidate;
        names << candidate.name;
    }
    refuse(u"%1 has no setting %2. Choose from: %3."_s.arg(name, inQuotes(settingName), names.join(u", ")));
}

QJsonObject Model::preset(const QString& presetName, const QString& input) const {
    if (!presetNames().contains(presetName))
        refuse(u"There is no preset %1. Choose from: %2."_s.arg(inQuotes(presetName), presetNames().join(u", ")));
    const QJsonObject common = ownPresets ? ownPresets(presetName) : presetValues(name, presetName);
    const QJsonObject values = overlaid(common, common[input].toObject());
    QJsonObject checked;
    for (const Setting& declared : settings())
        checked[declared.name] = declared.parse(Setting::format(values[declared.name]));
    return checked;
}

} // namespace kinelens
