#pragma once

#include "models/model.h"

namespace kinelens {

Model aagcnModel();
Model agcnNetModel();

} // namespace kinelens
