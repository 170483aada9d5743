#pragma once

#include "core/base/error.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace kinelens {

using Shape = std::vector<std::int64_t>;

inline std::int64_t elementCount(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

inline std::string toString(const Shape& shape) {
    std::string text;
    for (const auto extent : shape)
        text += (text.empty() ? "" : " x ") + std::to_string(extent);
    return "[" + text + "]";
}

/// A dense row-major array: what the store, the input pipelines and the networks hand each other.
class Array {
public:
    Array() = default;

    template <typename T>
    Array(Shape shape, std::vector<T> values) : shape_(std::move(shape)), values_(std::move(values)) {
        if (std::cmp_not_equal(elementCount(shape_), this->values<T>().size()))
            throw Error(std::to_string(this->values<T>().size()) + " values do not fill " + toString(shape_) + ".");
    }

    template <typename T = float>
    static Array filled(const Shape& shape, T value = {}) {
        return {shape, std::vector<T>(elementCount(shape), value)};
    }

    const Shape& shape() const { return shape_; }

    template <typename T>
    bool holds() const {
        return std::holds_alternative<std::vector<T>>(values_);
    }

    template <typename T = float>
    std::span<T> values() {
        return std::get<std::vector<T>>(values_);
    }

    template <typename T = float>
    std::span<const T> values() const {
        return std::get<std::vector<T>>(values_);
    }

    /// The values under one index of the first axis.
    template <typename T = float>
    std::span<T> row(std::int64_t index) {
        return rowOf(values<T>(), index);
    }

    template <typename T = float>
    std::span<const T> row(std::int64_t index) const {
        return rowOf(values<T>(), index);
    }

    void reshape(Shape shape) {
        if (elementCount(shape) != elementCount(shape_))
            throw Error(toString(shape_) + " is not " + toString(shape) + ".");
        shape_ = std::move(shape);
    }

    /// Adds another array's rows. An array without rows takes any.
    void append(const Array& rows) {
        if (shape_.front() == 0) {
            *this = rows;
            return;
        }
        if (!std::ranges::equal(std::span(shape_).subspan(1), std::span(rows.shape_).subspan(1)))
            throw Error("Rows of " + toString(rows.shape_) + " do not fit " + toString(shape_) + ".");
        shape_.front() += rows.shape_.front();
        std::visit(
            [&]<typename T>(std::vector<T>& own) {
                own.insert(own.end(), rows.values<T>().begin(), rows.values<T>().end());
            },
            values_);
    }

    /// Calls `work` with the values, as a span of their own type.
    template <typename Work>
    auto visit(const Work& work) const {
        return std::visit([&](const auto& values) { return work(std::span(values)); }, values_);
    }

    std::span<const std::byte> bytes() const {
        return visit([](auto values) { return std::as_bytes(values); });
    }

    std::span<std::byte> writableBytes() {
        return std::visit([](auto& values) { return std::as_writable_bytes(std::span(values)); }, values_);
    }

    bool operator==(const Array&) const = default;

private:
    template <typename T>
    std::span<T> rowOf(std::span<T> all, std::int64_t index) const {
        const std::size_t width = all.size() / shape_.front();
        return all.subspan(index * width, width);
    }

    Shape shape_{0};
    std::variant<std::vector<float>, std::vector<std::int64_t>, std::vector<std::uint16_t>, std::vector<std::uint8_t>>
        values_;
};

using NamedArrays = std::map<std::string, Array>;

inline const Array& arrayNamed(const NamedArrays& arrays, const std::string& name) {
    const auto found = arrays.find(name);
    if (found == arrays.end()) throw Error("The array \"" + name + "\" is missing.");
    return found->second;
}

} // namespace kinelens
