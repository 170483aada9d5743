#pragma once

#include "core/flow/flow_field.h"
#include "core/streams/stream.h"

namespace kinelens {

inline constexpr auto flowKindName = "flow"_L1;

/// Optical flow over time: computed from a video, or read from files. Frame N is the motion from its time to the next.
class FlowStream : public Stream {
public:
    std::shared_ptr<Stream> cut(Cut part) const override;

    virtual QSize size() const = 0;
    /// It may have to be computed, which `job` can cancel.
    virtual FlowField at(qsizetype frame, const JobContext& job) const = 0;
    /// How much faster its clock runs than real time, where its files gave no rate and its video did.
    virtual double clockRate() const { return 1; }
    /// Whether at() would only have to read.
    virtual bool isReady(qsizetype /*frame*/) const { return true; }

    /// What a frame's flow is multiplied by to be as that of a picture 240 pixels high at 24 to 37 frames a second, so
    /// that videos of any size and rate can share a network.
    float toStandard(qsizetype frame) const;
};

/// A stream of flow itself, or the TV-L1 flow of a video.
std::shared_ptr<const FlowStream> flowOf(const Stream& stream);

/// Folders of .flo files, or of denseflow's pairs of images.
StreamKind flowKind();

} // namespace kinelens
