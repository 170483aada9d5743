#pragma once

#include "importers/importer.h"

namespace kinelens {

Importer nuclaImporter();

} // namespace kinelens
