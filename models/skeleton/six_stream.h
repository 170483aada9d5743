#pragma once

#include "models/model.h"

namespace kinelens {

/// The paper's ensemble: three teachers, and six students whose logits are summed.
Model sixStreamModel();

} // namespace kinelens
