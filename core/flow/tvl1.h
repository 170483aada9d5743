#pragma once

#include "core/flow/flow_field.h"

#include <cstdint>
#include <memory>

namespace kinelens {

struct GreyView {
    const std::uint8_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    std::ptrdiff_t stride = 0;
};

/// TV-L1 optical flow (Zach, Pock and Bischof 2007), with the refinements of Wedel et al. (2009). It keeps its memory
/// from pair to pair, and belongs to one thread. The result does not depend on the number of threads.
class Tvl1 {
public:
    explicit Tvl1(int threads = 1);
    ~Tvl1();

    /// The pictures are of one size.
    FlowField between(GreyView first, GreyView second);

private:
    class Solver;
    std::unique_ptr<Solver> solver_;
};

} // namespace kinelens
