#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

namespace kinelens {

/// A picture of floats whose rows are aligned for vectors, with a margin that filters may read. It starts as zeros.
class Plane {
public:
    static constexpr int margin = 4;
    /// No vector is wider, and a row has this much room before it and after it.
    static constexpr int widestVector = 16;

    Plane() = default;
    Plane(int width, int height) { reset(width, height); }

    /// Keeps its memory where that is enough.
    void reset(int width, int height) {
        width_ = width;
        height_ = height;
        // An odd number of cache lines, so that the rows of a column do not compete for one set of the cache.
        stride_ = std::ptrdiff_t{widestVector} * (((width + widestVector - 1) / widestVector + 2) | 1);
        // Likewise planes that are used together, which the allocator would all start at one place in a page.
        thread_local std::ptrdiff_t made = 0;
        origin_ = widestVector * (1 + made++ * 7 % 64) + margin * stride_;
        const auto count = static_cast<std::size_t>(origin_ + stride_ * (height + margin));
        if (count > capacity_) values_.reset(static_cast<float*>(::operator new(count * sizeof(float), alignment)));
        capacity_ = std::max(capacity_, count);
        std::fill_n(values_.get(), count, 0.0F);
    }

    int width() const { return width_; }
    int height() const { return height_; }
    std::ptrdiff_t stride() const { return stride_; }
    float* row(int y) { return values_.get() + origin_ + y * stride_; }
    const float* row(int y) const { return values_.get() + origin_ + y * stride_; }

    /// Repeats a row's ends into the margin, and the row itself if it is the first or the last.
    void extendRow(int y) {
        std::fill_n(row(y) - margin, margin, row(y)[0]);
        std::fill_n(row(y) + width_, margin, row(y)[width_ - 1]);
        for (int beyond = 1; beyond <= margin; ++beyond) {
            if (y == 0) std::copy_n(row(y) - margin, width_ + 2 * margin, row(y - beyond) - margin);
            if (y == height_ - 1) std::copy_n(row(y) - margin, width_ + 2 * margin, row(y + beyond) - margin);
        }
    }

private:
    static constexpr std::align_val_t alignment{widestVector * sizeof(float)};
    struct Free {
        void operator()(float* values) const { ::operator delete(values, alignment); }
    };

    int width_ = 0;
    int height_ = 0;
    std::ptrdiff_t stride_ = 0;
    std::ptrdiff_t origin_ = 0;
    std::size_t capacity_ = 0;
    std::unique_ptr<float, Free> values_;
};

} // namespace kinelens
