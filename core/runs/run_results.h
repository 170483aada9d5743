#pragma once

#include "core/runs/run.h"

namespace kinelens {

struct Guess {
    ActionClass actionClass;
    float probability = 0;
};

std::vector<float> softmax(std::span<const float> logits);

/// The likeliest classes first.
QList<Guess> topGuesses(std::span<const float> logits, const QList<ActionClass>& classes, qsizetype count = 5);

/// A finished run's answers, by clip id.
class RunResults {
public:
    struct Answer {
        qsizetype row = 0;
        qsizetype predicted = 0; ///< Among the run's classes.
        float confidence = 0;
        std::optional<Part> part; ///< None for a clip that was only scored.
    };

    /// Its classes are as `now` has them.
    RunResults(RunRecord record, Scores scores, const Catalog& now);

    const RunRecord& record() const { return record_; }
    const Answer* answer(const QString& clipId) const;
    const ActionClass& predictedClass(const Answer& answer) const { return record_.classes.at(answer.predicted); }
    QList<Guess> guesses(const Answer& answer) const;
    const Scores& scores() const { return scores_; }
    /// For each test sample that has an answer: its place among the record's, and the class that it was taken for.
    const std::vector<std::pair<qsizetype, qsizetype>>& tested() const { return tested_; }

private:
    RunRecord record_;
    Scores scores_;
    QHash<QString, Answer> answers_;
    std::vector<std::pair<qsizetype, qsizetype>> tested_;
};

} // namespace kinelens
