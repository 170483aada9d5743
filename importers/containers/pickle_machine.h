#pragma once

#include "importers/containers/pickle.h"

namespace kinelens {

/// Follows a pickle's opcodes, and returns the value that they build. Strings refer into `contents`.
const PickleValue* unpickle(QByteArrayView contents, std::deque<PickleValue>& values);

} // namespace kinelens
