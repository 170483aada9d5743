#pragma once

#include "models/engine/tensors.h"

#include <ATen/autocast_mode.h>

namespace kinelens::engine {

/// While it lasts, this thread's products and convolutions on the device run in bfloat16. That has the range of
/// float32, so the loss needs no scaling.
class MixedPrecision {
public:
    /// NVIDIA's have it from Ampere on.
    static bool suits(at::Device device) {
        const at::DeviceGuard ours(device);
        return device.is_cuda() ? at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8()
                                : !device.is_cpu();
    }

    MixedPrecision(at::Device device, bool wanted) : type_(device.type()) {
        at::autocast::set_autocast_dtype(type_, at::kBFloat16);
        at::autocast::set_autocast_enabled(type_, wanted);
    }

    ~MixedPrecision() {
        at::autocast::set_autocast_enabled(type_, false);
        at::autocast::clear_cache(); // of the weights' casts, which the next step outdates
    }

    MixedPrecision(const MixedPrecision&) = delete;
    MixedPrecision& operator=(const MixedPrecision&) = delete;

private:
    at::DeviceType type_;
};

} // namespace kinelens::engine
