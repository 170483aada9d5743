#pragma once

#include "core/runs/run.h"

namespace kinelens {

/// Which clips some rows are. Either list may be empty.
struct ClipList {
    QStringList names;
    QStringList labels; ///< A class's name, or its column's number.
};

/// Another program's answers, a row for each clip.
struct ScoreFile {
    QString format;
    ClipList clips;
    QStringList classNames; ///< Of the columns, if it gives them.
    Scores scores;          ///< Without clips. Probabilities have become their logarithms.
    bool hadProbabilities = false;
    qsizetype views = 1;
    QMap<QString, QStringList> attributes; ///< A table's other columns.

    qsizetype rows() const { return scores.logits.shape()[0]; }
    qsizetype classes() const { return scores.logits.shape()[1]; }
};

// Errors name the file.

ScoreFile readScoreFile(const QString& path);

/// From a label pickle, an array of labels, pyskl's annotations or a list. Of annotations that have splits, it gives
/// the clips of `split` or else, with `rows` above 0, of the test split that has so many.
ClipList readClipList(const QString& path, const QString& split, qsizetype rows);

/// By the first few kilobytes alone: whether it is a pickle of scores or a checkpoint, and so no recording.
bool seemsToHoldResults(const QString& path);
bool isCheckpointName(const QString& path);

} // namespace kinelens
