#pragma once

#include "core/base/array.h"

#include <QString>

namespace kinelens {

/// The tensors of a dict that torch.save wrote, in either of its formats, as floats. They may be under "state_dict"
/// or "model". It is read as data: nothing in it is run. Errors name the file.
NamedArrays readTorchWeights(const QString& path);

struct PickleValue;

/// A tensor that Python's own pickle wrote, with its values inside it.
Array pickledTensor(const PickleValue& call);

} // namespace kinelens
