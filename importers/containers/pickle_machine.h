#pragma once

#include "importers/containers/pickle.h"

namespace kinelens {

/// Follows a pickle's opcodes, and returns the value that they build. Strings refer into `contents`.
/// `rest` moves past the pickle.
const PickleValue* unpickle(QByteArrayView& rest, std::deque<PickleValue>& values, Pickle::Tensors tensors);

} // namespace kinelens
