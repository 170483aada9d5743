#pragma once

#include "core/streams/stream.h"

namespace kinelens {

using RowsVisitor = std::function<void(const std::string& name, const Array& rows)>;

/// Hands over a stream's values as plain arrays, some rows at a time.
void forEachRows(const Stream& stream, const RowsVisitor& visit);

} // namespace kinelens
