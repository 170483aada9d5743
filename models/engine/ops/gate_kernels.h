#pragma once

// AAGCN's three gates, for one sample of [joints, frames, channels].

#include "models/engine/ops/kernels.h"

namespace kinelens::engine::kernels {

/// Or their gradients, which are added to.
struct GateWeights {
    float *joint, *jointBias, *frame, *frameBias, *squeeze, *squeezeBias, *excite, *exciteBias;
    Index jointTaps, frameTaps, squeezed;
};

/// All that the gates work out for a sample, laid out in one block. The backward pass has another, for the gradients.
struct GateValues {
    GateValues(float* block, Extent extent)
        : byJoint(block), byFrame(byJoint + extent.joints * extent.channels),
          overall(byFrame + extent.frames * extent.channels), hidden(overall + extent.channels),
          channel(hidden + extent.channels), joint(channel + extent.channels), frame(joint + extent.joints) {}

    static Index sizeFor(Extent extent) {
        return (extent.joints + extent.frames + 3) * extent.channels + extent.joints + extent.frames;
    }

    float *byJoint, *byFrame, *overall, *hidden;
    float *channel, *joint, *frame; ///< The gains, from 1 to 2.
};

void gate(Extent extent, const float* x, const GateWeights& weights, const GateValues& values, float* y);
void gateBackward(Extent extent, const float* x, const GateWeights& weights, const GateValues& values, const float* dY,
                  const GateValues& dValues, const GateWeights& dWeights, float* dX);

} // namespace kinelens::engine::kernels
