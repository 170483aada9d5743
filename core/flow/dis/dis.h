#pragma once

// The whole interface of the module that holds OpenCV.

#include "core/flow/tvl1.h"

namespace kinelens {

/// Dense inverse search (Kroeger et al. 2016).
struct DisFlow {
    FlowField (*between)(GreyView first, GreyView second);
};

} // namespace kinelens

extern "C" const kinelens::DisFlow* kinelensDis();
