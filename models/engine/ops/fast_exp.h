#pragma once

#include <bit>
#include <cstdint>

namespace kinelens::engine::kernels {

/// e to the x for x of 0 or less, within 3e-7 of itself, and 0 below -30. Unlike std::exp, it vectorises.
inline float expOfNegative(float x) {
    constexpr float lowest = -30, rounder = 12'582'912; // adding 1.5 x 2^23 leaves a whole number in the low bits
    const float clamped = x < lowest ? lowest : x;
    const float shifted = clamped * 1.44269504F + rounder, twos = shifted - rounder; // NOLINT(*-use-std-numbers)
    const float rest = clamped - twos * 0.693359375F + twos * 2.12194440e-4F;        // NOLINT(*-use-std-numbers)
    const float series =
        1 + rest * (1 + rest * (0.5F + rest * (1 / 6.0F + rest * (1 / 24.0F + rest * (1 / 120.0F + rest / 720)))));
    const auto power = std::bit_cast<float>((std::bit_cast<std::uint32_t>(shifted) + 127) << 23U);
    return x < lowest ? 0 : series * power;
}

} // namespace kinelens::engine::kernels
