#pragma once

#include "core/runs/run.h"

namespace kinelens {

/// A run's classes as the project has them now: under their new names, and as one where they have been merged.
class ClassFolding {
public:
    ClassFolding(const QList<ActionClass>& ofRun, const Catalog& now);

    const QList<ActionClass>& classes() const { return classes_; }
    qsizetype indexOf(qsizetype inRun) const { return indices_.at(inRun); }
    /// The probabilities of merged classes add up.
    std::vector<float> fold(std::span<const float> logits) const;
    void apply(RunRecord& record, Scores& scores) const;

private:
    QList<ActionClass> classes_;
    QList<qsizetype> indices_;
};

} // namespace kinelens
