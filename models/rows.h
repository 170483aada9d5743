#pragma once

#include "core/base/array.h"

namespace kinelens {

/// Some rows of a table of floats.
inline Array rowsOf(const Array& table, std::span<const std::int64_t> rows) {
    Array chosen = Array::filled({std::ssize(rows), table.shape().at(1)});
    for (std::int64_t index = 0; index < std::ssize(rows); ++index)
        std::ranges::copy(table.row(rows[index]), chosen.row(index).begin());
    return chosen;
}

} // namespace kinelens
