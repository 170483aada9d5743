#pragma once

#include "models/pipeline.h"
#include "models/skeleton/preprocessing.h"

namespace kinelens {

/// What a network takes of a stream: some of its joints, people and frames, normalised.
struct SkeletonSample final : Sample {
    /// Frames that show nobody are left out. Throws if that leaves none.
    SkeletonSample(const Skeletons& stream, const Layout& layout, qsizetype mostPeople, const Normalisation& how);
    /// With none of the stream's frames and people yet.
    SkeletonSample(const Skeletons& stream, const Layout& layout);

    /// Throws if it cannot be converted.
    static Skeletons inLayout(const Skeletons& stream, const Layout& layout);

    /// What is hidden is missing, as when a tracker loses it.
    std::shared_ptr<const Sample> without(const Mask& mask, std::span<const std::int64_t> frameTimes) const;

    std::size_t bytes() const override { return std::span(skeletons.points).size_bytes(); }

    Skeletons skeletons;

    // Where each of those is in the stream.
    std::vector<qsizetype> sourceFrames;
    std::vector<qsizetype> sourcePeople;
    std::vector<int> sourceJoints;

    const Layout* streamLayout;
    qsizetype streamFrames;
    qsizetype streamPeople;
    qsizetype streamJoints;
};

/// Why a stream of its own layout cannot go into a network of another, or nothing if it can.
QString skeletonObjection(const Layout& own, const Layout& layout);
/// What has to be made up, if it can.
QString skeletonInvention(const Layout& own, int ownCoordinates, const Layout& layout, int coordinates);

} // namespace kinelens
