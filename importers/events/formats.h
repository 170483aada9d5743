#pragma once

#include "importers/importer.h"

namespace kinelens {

Importer aedat2Importer();
Importer aedat3Importer();
Importer aedat4Importer();
Importer rawImporter();
Importer datImporter();
Importer eventStreamImporter();
Importer nmnistImporter();
Importer eventHdf5Importer();
Importer eventTextImporter();
Importer eventNpyImporter();
Importer eventNpzImporter();
Importer eventMatImporter();
Importer intervalSheetImporter();

} // namespace kinelens
