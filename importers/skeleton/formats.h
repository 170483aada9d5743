#pragma once

#include "importers/importer.h"

namespace kinelens {

Importer ntuImporter();
Importer nuclaImporter();
Importer utdImporter();
Importer msrImporter();
Importer utkinectImporter();
Importer pysklImporter();
Importer npyImporter();
Importer npzImporter();
Importer openPoseImporter();
Importer alphaPoseImporter();
Importer cocoImporter();
Importer mediaPipeImporter();
Importer deepLabCutCsvImporter();
Importer deepLabCutHdf5Importer();
Importer bvhImporter();
Importer c3dImporter();
Importer csvImporter();

} // namespace kinelens
