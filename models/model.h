#pragma once

#include "core/runs/run.h"
#include "models/pipeline.h"
#include "models/settings.h"

namespace kinelens {

/// One run of a model that is made of several.
struct PartRecipe {
    QString name;
    Recipe recipe;     ///< Its teacher, if it has one, is an earlier part's name.
    double weight = 0; ///< In the fusion.
};

using StreamOpener = std::function<std::shared_ptr<const Stream>(const StreamInfo&)>;

/// A second stream, which tells an input where to look in the model's own.
struct Guide {
    QString kind;
    QString noun;
    /// Null if the clip has none.
    std::function<const StreamInfo*(const StreamInfo& own, const QList<StreamInfo>& all)> find;
    std::function<std::shared_ptr<const Stream>(const StreamInfo& own, const StreamInfo& guide, const StreamOpener&)>
        open;
};

/// A model's declaration. Nothing here loads LibTorch.
struct Model {
    QString name;
    QString summary;
    QString streamKind;
    QStringList inputs;         ///< The first is the default.
    QList<Setting> ownSettings; ///< Beside the trainer's.

    /// What the network's size takes from the data. Throws if the streams cannot share a network.
    std::function<QJsonObject(const QList<const StreamInfo*>& streams, const QJsonObject& settings)> measure;
    /// Throws UsageError if the recipe's settings do not fit together.
    std::function<std::unique_ptr<Pipeline>(const Recipe& recipe, const QJsonObject& inputShape)> makePipeline;
    /// Only for a model that has no network of its own.
    std::function<QList<PartRecipe>(const Recipe& whole)> parts;
    /// A run that is trained before a recipe's own, which then starts from it.
    std::function<std::optional<PartRecipe>(const Recipe& whole)> firstStage;
    /// A preset's values, for a model that has no file in resources/presets.
    std::function<QJsonObject(const QString& preset)> ownPresets;
    QMap<QString, Guide> guides; ///< For the inputs that need one.

    /// Null if the clip lacks what the input needs. An input is also read ready-made from a stream of its name.
    const StreamInfo* streamOf(const Clip& clip, const QString& input) const;
    /// Null unless the input needs one, and the clip has it.
    const StreamInfo* guideOf(const Clip& clip, const QString& input) const;
    /// As in "a clip with ...".
    QString needs(const QString& input) const;
    /// What the pipeline takes. Throws if the clip lacks it.
    std::shared_ptr<const Stream> open(const Clip& clip, const QString& input, const StreamOpener& opener) const;

    QList<Setting> settings() const;
    Setting setting(const QString& settingName) const;
    /// A value for every setting, from resources/presets. A preset may have other values for an input.
    QJsonObject preset(const QString& presetName, const QString& input = {}) const;
};

Registry<Model>& models();

/// A stored run's. Throws if the plugin that brought it has gone.
const Model& modelOf(const Recipe& recipe);

/// The first is the default.
QStringList presetNames();

} // namespace kinelens
