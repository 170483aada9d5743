#pragma once

#include "models/video/hands_stream.h"

namespace kinelens {

struct VideoSample final : Sample {
    std::shared_ptr<const Stream> stream;
    std::vector<qsizetype> frames;   ///< Those that may be used: the video's, or its flow's.
    std::vector<std::int64_t> times; ///< Of all that those are among.
    QSize shape;
    ShotPlan plan;
    Mask hidden;
    Array features; ///< A row for each shot, if the backbone is frozen.

    std::size_t bytes() const override { return features.bytes().size() + 100 * times.size(); }
    std::int64_t timeOf(std::int64_t shot) const { return times[plan.shots[shot].frame]; }
    /// What a shot shows of the frame: one area, or two rows of two.
    std::vector<QRectF> areasOf(std::int64_t shot) const {
        const auto* hands = dynamic_cast<const HandsStream*>(stream.get());
        if (hands == nullptr) return {plan.shots[shot].crop.area};
        return {std::from_range, hands->tilesOf(plan.shots[shot])};
    }
};

/// From "window_logits", and from "grad_cam" for the shots in "grad_cam_shots", which are of the first view.
Explanation explainVideo(const VideoSample& sample, const NamedArrays& outputs);

} // namespace kinelens
