#pragma once

#include "core/catalog.h"

namespace kinelens {

enum class Part : quint8 { Train, Validation, Test };

QString nameOf(Part part);
Part partNamed(const QString& name);

struct Split {
    QString name;
    QString dataset;            ///< The data set whose standard split this is, if it is one.
    QHash<QString, Part> parts; ///< By clip id.
};

/// Extends `split` to `clips`, holding out a fifth of the subjects. Without subjects it holds out a fifth of each
/// class, and keeps copies of a recording together. Clips that it already has stay where they are, and the draw does
/// not depend on a run's seed, so that runs compare.
void extendSeededSplit(Split& split, const QList<const Clip*>& clips);

/// One of several test sets that between them cover some clips once.
struct Fold {
    int index = 0; ///< From 0.
    int count = 0;
    bool ofAllClips = false; ///< Otherwise of a split's training clips, and its test clips take no part.
    bool bySubject = true;   ///< Where the clips name subjects.

    /// "fold 2 of 5 of the training clips"
    QString describe() const;

    QJsonObject toJson() const;
    static Fold fromJson(const QJsonValue& json);
};

/// Subjects take turns at the folds, in the order of their names. Without subjects the recordings of each class do.
Split splitByFold(const QList<const Clip*>& clips, Fold fold);

QStringList subjectsOf(const QList<const Clip*>& clips);

/// Whether the clips name enough subjects to split by them.
bool hasSubjects(const QList<const Clip*>& clips);

/// One sentence for each way in which training can see its test clips: copies of a recording on both sides, and
/// subjects on both sides.
QStringList describeLeaks(const Split& split, const QList<const Clip*>& clips);

} // namespace kinelens
