#pragma once

// The whole interface of the module that holds the pose networks.

#include "core/skeleton/sighting.h"

#include <memory>
#include <string>
#include <vector>

namespace kinelens {

/// Four bytes for each pixel: blue, green, red and one unused, with no gaps between rows.
struct ColourView {
    const std::uint8_t* pixels = nullptr;
    int width = 0;
    int height = 0;
};

/// BlazePose's two networks (Bazarevsky et al. 2020). They belong to one thread at a time.
class PoseNetworks {
public:
    virtual ~PoseNetworks() = default;
    /// Where bodies seem to be within a patch, the likeliest first.
    virtual std::vector<Patch> detect(ColourView picture, Patch within) = 0;
    /// The joints of whoever fills the patch.
    virtual Sighting estimate(ColourView picture, Patch body) = 0;
};

struct PoseModule {
    /// From ONNX or TensorFlow Lite files. Throws Error if one is not the network that it should be.
    std::unique_ptr<PoseNetworks> (*open)(const std::string& detector, const std::string& estimator, int threads);
};

} // namespace kinelens

extern "C" const kinelens::PoseModule* kinelensPose();
