#pragma once

#include <cstddef>
#include <limits>
#include <string>

namespace kinelens::testing {

/// Makes a device that computes on the CPU but keeps a GPU's rules: its tensors do not mix with the CPU's, our fused
/// kernels do not run on it, and mixed precision casts as for CUDA. Returns its name.
std::string startSimulatedGpu();

/// It runs out of memory at any larger block.
void limitSimulatedBlocks(std::size_t bytes = std::numeric_limits<std::size_t>::max());

} // namespace kinelens::testing
