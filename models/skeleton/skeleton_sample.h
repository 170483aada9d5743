#pragma once

#include "models/pipeline.h"
#include "models/skeleton/preprocessing.h"

namespace kinelens {

/// What a network takes of a stream: some of its joints, people and frames, normalised.
struct SkeletonSample final : Sample {
    /// Frames that show nobody are left out. Throws if that leaves none.
    SkeletonSample(const Skeletons& stream, const Layout& layout, qsizetype mostPeople, const Normalisation& how);

    std::size_t bytes() const override { return std::span(skeletons.points).size_bytes(); }

    Skeletons skeletons;

    // Where each of those is in the stream.
    std::vector<qsizetype> sourceFrames;
    std::vector<qsizetype> sourcePeople;
    std::vector<int> sourceJoints;

    qsizetype streamFrames;
    qsizetype streamPeople;
    qsizetype streamJoints;
};

} // namespace kinelens
