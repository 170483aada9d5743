#include "core/runs/run.h"

#include "core/change.h"
#include "core/pieces.h"
#include "core/result.h"
#include "core/text.h"

namespace kinelens {
namespace {

constexpr int runFormat = 1;

constexpr std::array<std::pair<QLatin1StringView, QString Recipe::*>, 11> recipeTexts{{
    {"model"_L1, &Recipe::model},
    {"preset"_L1, &Recipe::preset},
    {"input"_L1, &Recipe::input},
    {"where"_L1, &Recipe::where},
    {"split"_L1, &Recipe::split},
    {"test"_L1, &Recipe::test},
    {"validation"_L1, &Recipe::validation},
    {"teacher"_L1, &Recipe::teacher},
    {"init"_L1, &Recipe::init},
    {"samples"_L1, &Recipe::samples},
    {"tier"_L1, &Recipe::tier},
}};

std::optional<double> optionalNumber(const QJsonValue& value) {
    return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
}

/// In columns, which are read several times as fast as an object for each.
QJsonObject samplesToJson(const QList<RunSample>& samples) {
    QJsonArray clips, parts, labels, pieces;
    const bool hasPieces = std::ranges::any_of(samples, [](const RunSample& one) { return one.piece.has_value(); });
    for (const RunSample& sample : samples) {
        clips << sample.clip;
        parts << nameOf(sample.part);
        labels << sample.label;
        if (const std::optional<Piece>& piece = sample.piece)
            pieces << QJsonObject{{u"clip"_s, piece->clip},
                                  {u"interval"_s, piece->interval},
                                  {u"begin_us"_s, piece->beginUs},
                                  {u"end_us"_s, piece->endUs},
                                  {u"person"_s, piece->person}};
        else if (hasPieces)
            pieces << QJsonValue();
    }
    return {{u"clip"_s, clips}, {u"part"_s, parts}, {u"label"_s, labels}, {u"piece"_s, pieces}};
}

QList<RunSample> samplesFromJson(const QJsonValue& json) {
    const QJsonArray clips = json[u"clip"].toArray(), parts = json[u"part"].toArray(),
                     labels = json[u"label"].toArray(), pieces = json[u"piece"].toArray();
    if (!json.isObject() || parts.size() != clips.size() || labels.size() != clips.size())
        fail(u"The run's record is damaged: its samples are not columns of one length."_s);
    QList<RunSample> samples(clips.size());
    for (qsizetype row = 0; row < clips.size(); ++row) {
        samples[row] = {.clip = clips[row].toString(),
                        .part = partNamed(parts[row].toString()),
                        .label = labels[row].toInteger(-1)};
        if (const QJsonValue piece = pieces.at(row); piece.isObject())
            samples[row].piece = {piece[u"clip"].toString(), piece[u"interval"].toString(),
                                  piece[u"begin_us"].toInteger(), piece[u"end_us"].toInteger(),
                                  piece[u"person"].toString()};
    }
    return samples;
}

} // namespace

QJsonObject Recipe::toJson() const {
    QJsonObject json{{u"settings"_s, settings}, {u"seed"_s, seed}};
    for (const auto& [key, member] : recipeTexts)
        if (!(this->*member).isEmpty()) json[key] = this->*member;
    if (fold) json[u"fold"] = fold->toJson();
    return json;
}

Recipe Recipe::fromJson(const QJsonObject& json) {
    Recipe recipe{.settings = json[u"settings"].toObject(), .seed = json[u"seed"].toInteger()};
    for (const auto& [key, member] : recipeTexts)
        recipe.*member = json[key].toString();
    if (json.contains(u"fold")) recipe.fold = Fold::fromJson(json[u"fold"]);
    return recipe;
}

Catalog RunRecord::samplesIn(const Catalog& project) const {
    if (!isOfIntervals()) return project;
    QHash<QString, QString> labels{{QString(), backgroundClass.id}};
    for (const Clip& clip : project.clips())
        for (const Interval& interval : clip.intervals)
            labels[interval.id] = interval.label;
    QList<Clip> pieces;
    for (const RunSample& sample : samples)
        if (sample.piece && project.indexOf(sample.piece->clip) >= 0)
            pieces << pieceOf(project.clip(sample.piece->clip), *sample.piece, sample.clip,
                              labels.value(sample.piece->interval));
    Catalog catalog = project.with(pieces);
    catalog.apply(changeTo(backgroundClass));
    return catalog;
}

qsizetype RunRecord::indexOfClass(const QString& classId) const {
    const auto found = std::ranges::find(classes, classId, &ActionClass::id);
    return found == classes.end() ? -1 : found - classes.begin();
}

QString RunRecord::describe() const {
    QStringList manner{recipe.preset, recipe.input};
    manner.removeAll(QString());
    QStringList summed;
    for (const RunPart& part : parts)
        summed << (part.weight == 1 ? part.run : u"%1 x "_s.arg(part.weight) + part.run);
    QStringList phrases{u"%1 (%2)"_s.arg(recipe.model, manner.isEmpty() ? summed.join(u" + ") : manner.join(u", "))};
    if (parameters > 0) phrases << counted(parameters, u"parameter"_s);
    for (const auto& [words, value] :
         {std::pair(u"taught by "_s, recipe.teacher), std::pair(u"started from "_s, recipe.init),
          std::pair(u"on the intervals of the tier "_s, recipe.tier), std::pair(u"on clips where "_s, recipe.where),
          std::pair(u"split "_s, recipe.split), std::pair(u"tested where "_s, recipe.test),
          std::pair(u"tested on "_s, recipe.fold ? recipe.fold->describe() : QString())})
        if (!value.isEmpty()) phrases << words + value;
    return phrases.join(u", ");
}

QJsonObject RunRecord::toJson() const {
    QJsonArray classList;
    for (const ActionClass& entry : classes)
        classList << QJsonObject{{u"id"_s, entry.id}, {u"name"_s, entry.name}};
    QJsonArray partList;
    for (const RunPart& part : parts)
        partList << QJsonObject{{u"run"_s, part.run}, {u"weight"_s, part.weight}};
    return {{u"format"_s, runFormat},
            {u"parts"_s, partList},
            {u"recipe"_s, recipe.toJson()},
            {u"classes"_s, classList},
            {u"samples"_s, samplesToJson(samples)},
            {u"input_shape"_s, inputShape},
            {u"parameters"_s, parameters},
            {u"notes"_s, QJsonArray::fromStringList(notes)}};
}

RunRecord RunRecord::fromJson(const QJsonObject& json) {
    if (const int format = json[u"format"].toInt(); format > runFormat)
        fail(u"A newer Kinelens made this run (format %1; this one reads up to %2)."_s.arg(format).arg(runFormat));
    RunRecord record{.recipe = Recipe::fromJson(json[u"recipe"].toObject()),
                     .inputShape = json[u"input_shape"].toObject(),
                     .parameters = json[u"parameters"].toInteger(),
                     .notes = json[u"notes"].toVariant().toStringList()};
    for (const QJsonValue entry : json[u"parts"].toArray())
        record.parts << RunPart{.run = entry[u"run"].toString(), .weight = entry[u"weight"].toDouble()};
    for (const QJsonValue entry : json[u"classes"].toArray())
        record.classes << ActionClass{.id = entry[u"id"].toString(), .name = entry[u"name"].toString()};
    record.samples = samplesFromJson(json[u"samples"]);
    for (const RunSample& sample : std::as_const(record.samples))
        if ((sample.label < 0 && !record.holdsOnlyScores() && record.parts.isEmpty()) ||
            sample.label >= record.classes.size())
            fail(u"The run's record is damaged: the clip %1 has no class."_s.arg(inQuotes(sample.clip)));
    return record;
}

QJsonArray toJson(const Curves& curves) {
    QJsonArray json;
    for (const EpochFigures& epoch : curves) {
        QJsonObject entry{{u"loss"_s, epoch.loss}, {u"accuracy"_s, epoch.accuracy}, {u"seconds"_s, epoch.seconds}};
        if (epoch.featureLoss) entry[u"feature_loss"] = *epoch.featureLoss;
        if (epoch.validationAccuracy) entry[u"validation_accuracy"] = *epoch.validationAccuracy;
        json << entry;
    }
    return json;
}

Curves curvesFromJson(const QJsonArray& json) {
    Curves curves;
    for (const QJsonValue entry : json)
        curves << EpochFigures{.loss = entry[u"loss"].toDouble(),
                               .accuracy = entry[u"accuracy"].toDouble(),
                               .featureLoss = optionalNumber(entry[u"feature_loss"]),
                               .validationAccuracy = optionalNumber(entry[u"validation_accuracy"]),
                               .seconds = entry[u"seconds"].toDouble()};
    return curves;
}

} // namespace kinelens
