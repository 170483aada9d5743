#pragma once

#include "core/base/array.h"
#include "core/split.h"

#include <QJsonArray>

namespace kinelens {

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

    QJsonObject toJson() const;
    static Recipe fromJson(const QJsonObject& json);
};

struct RunSample {
    QString clip;
    Part part = Part::Train;
    qsizetype label = -1; ///< Among the run's classes, as the clip was labelled when the run began.
};

/// What a run was given. It is written before training starts, and never changes.
struct RunRecord {
    Recipe recipe;
    QList<ActionClass> classes;
    QList<RunSample> samples;
    QJsonObject inputShape; ///< What the model's pipeline took from the data, such as the skeleton's layout.
    qint64 parameters = 0;
    QStringList notes; ///< What a reader of its accuracy should know.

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
    Array features;
};

} // namespace kinelens
