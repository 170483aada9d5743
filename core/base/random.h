#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <utility>
#include <vector>

namespace kinelens {

/// SplitMix64, keyed by a list such as {seed, epoch, sample}. The standard distributions differ between standard
/// libraries, and a seed has to mean the same everywhere.
class Random {
public:
    Random(std::initializer_list<std::uint64_t> keys) {
        for (const auto key : keys)
            state_ = next() ^ key;
    }

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
        return bits ^ (bits >> 31U);
    }

    double uniform(double low = 0, double high = 1) {
        return low + (high - low) * std::ldexp(static_cast<double>(next() >> 11U), -53);
    }

    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    std::size_t below(std::size_t count) { return next() % count; }

    template <typename T>
    void shuffle(std::vector<T>& items) {
        for (std::size_t count = items.size(); count > 1; --count)
            std::swap(items[count - 1], items[below(count)]);
    }

private:
    std::uint64_t state_ = 0;
};

} // namespace kinelens
