#pragma once

#include "core/base/array.h"

#include <set>

namespace kinelens {

/// Moves a checkpoint's arrays to our names, and keeps count of those that are left.
class Renaming {
public:
    using Names = std::vector<std::string>;

    explicit Renaming(const NamedArrays& theirs) : theirs_(theirs) {}

    bool has(const std::string& name) const { return theirs_.contains(name); }
    bool mentions(const std::string& part) const {
        return std::ranges::any_of(theirs_, [&](const auto& entry) { return entry.first.contains(part); });
    }
    std::int64_t extent(const std::string& name, std::size_t axis) const {
        const Shape& shape = arrayNamed(theirs_, name).shape();
        if (axis >= shape.size() || shape[axis] < 1) throw Error("The array \"" + name + "\" has too few axes.");
        return shape[axis];
    }

    /// Several are joined, in order.
    Array& array(const std::string& to, const Names& from, float factor = 1) {
        std::vector<float> values;
        for (const std::string& name : from) {
            for (const float value : arrayNamed(theirs_, name).values())
                values.push_back(factor * value);
            used_.insert(name);
        }
        const Shape shape{std::ssize(values)};
        return ours[to] = Array(shape, std::move(values));
    }

    /// A weight and a bias and, for a norm, its running statistics.
    void layer(const std::string& to, const Names& from, float factor = 1) {
        for (const std::string part : {".weight", ".bias", ".running_mean", ".running_var"}) {
            if (part.contains("running") && !has(from.front() + part)) continue;
            Names names = from;
            for (std::string& name : names)
                name += part;
            array(to + part, names, factor);
        }
    }

    /// Swaps the last two axes.
    static void transpose(Array& array, std::int64_t rows, std::int64_t columns) {
        const Array before = array;
        if (std::ssize(before.values()) % (rows * columns) != 0) throw Error("An array in it has the wrong shape.");
        for (std::int64_t at = 0; const float value : before.values()) {
            const std::int64_t within = at % (rows * columns);
            array.values()[at - within + within % columns * rows + within / columns] = value;
            ++at;
        }
    }

    Names unused() const {
        Names names;
        for (const auto& [name, array] : theirs_)
            if (!used_.contains(name) && !name.ends_with("num_batches_tracked")) names.push_back(name);
        return names;
    }

    NamedArrays ours;

private:
    const NamedArrays& theirs_;
    std::set<std::string> used_;
};

} // namespace kinelens
