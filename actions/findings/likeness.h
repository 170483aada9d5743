#pragma once

#include "core/runs/run_results.h"

namespace kinelens {

/// Which clips a run finds alike: by the angle between their features or, if it has none, between their logits.
class Likeness {
public:
    /// The results must outlive it.
    explicit Likeness(const RunResults& results);

    bool isOfFeatures() const { return isOfFeatures_; }
    /// Of length 1, in the order of the scores.
    const Array& rows() const { return rows_; }
    /// The nearest other clip that has this label and was given it. Those with recordings come first. Null if none.
    const Clip* nearestCorrect(const QString& clipId, const QString& classId, const Catalog& catalog) const;

private:
    const RunResults& results_;
    bool isOfFeatures_;
    Array rows_;
};

} // namespace kinelens
