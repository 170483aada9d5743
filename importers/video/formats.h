#pragma once

#include "importers/importer.h"

namespace kinelens {

Importer videoFileImporter();
Importer imageFolderImporter();
Importer denseflowImporter();
Importer floImporter();

} // namespace kinelens
