#pragma once

#include "core/base/array.h"
#include "core/split.h"

#include <QJsonArray>

namespace kinelens {

inline constexpr auto intervalSamplesName = "intervals"_L1;

/// In place of a model, for a run that holds scores and has no network.
inline constexpr auto scoresModelName = "scores"_L1;

/// How a run is trained, with every setting resolved.
struct Recipe {
    QString model;
    QString preset;
    QString input;
    QJsonObject settings;
    qint64 seed = 0;
    QString where;
    QString split; ///< A split's name, unless `test` chose the test clips.
    QString test;
    QString validation;
    QString teacher;
    QString init;
    QString samples;          ///< intervalSamplesName, or empty for whole clips.
    QString tier;             ///< Of those intervals.
    std::optional<Fold> fold; ///< It chooses the test clips, if given.

    QJsonObject toJson() const;
    static Recipe fromJson(const QJsonObject& json);
};

struct RunSample {
    QString clip;
    Part part = Part::Train;
    qsizetype label = -1; ///< Among the run's classes, as the clip was labelled when the run began, or -1.
    std::optional<Piece> piece;

    const QString& wholeClip() const { return piece ? piece->clip : clip; }
};

/// A run whose logits count towards a fusion.
struct RunPart {
    QString run;
    double weight = 1;
};

/// The parts of an ensemble, and the runs of a sweep, are named after it.
inline QString partRunName(const QString& whole, const QString& part) {
    return whole + u'/' + part;
}

inline bool isPartOf(const QString& run, const QString& whole) {
    return run.startsWith(partRunName(whole, {}));
}

/// What a run was given. It is written before training starts, and never changes.
struct RunRecord {
    Recipe recipe;
    QList<ActionClass> classes;
    QList<RunSample> samples;
    QJsonObject inputShape; ///< What the model's pipeline took from the data, such as the skeleton's layout.
    qint64 parameters = 0;
    QStringList notes;    ///< What a reader of its accuracy should know.
    QList<RunPart> parts; ///< If it has any, its logits are their weighted sum, and it has no network of its own.

    bool isOfIntervals() const { return recipe.samples == intervalSamplesName; }
    bool holdsOnlyScores() const { return recipe.model == scoresModelName; }
    /// -1 if it lacks the class.
    qsizetype indexOfClass(const QString& classId) const;
    /// The project's clips or, for a run on intervals, its pieces of them, labelled as their intervals are now.
    Catalog samplesIn(const Catalog& project) const;

    /// "agcnnet (quick, joint), 185,120 parameters, taught by teacher, split xsub"
    QString describe() const;

    QJsonObject toJson() const;
    static RunRecord fromJson(const QJsonObject& json);
};

struct EpochFigures {
    double loss = 0;
    double accuracy = 0; ///< On augmented training samples, as they went by.
    std::optional<double> featureLoss;
    std::optional<double> validationAccuracy;
    double seconds = 0;

    bool operator==(const EpochFigures&) const = default;
};

using Curves = QList<EpochFigures>;

QJsonArray toJson(const Curves& curves);
Curves curvesFromJson(const QJsonArray& json);

/// A row for each clip.
struct Scores {
    QStringList clips;
    Array logits;
    Array features;       ///< A fusion has none.
    Array frameAttention; ///< Only imported scores have these two, which a network would make when asked.
    Array jointAttention;
};

} // namespace kinelens
