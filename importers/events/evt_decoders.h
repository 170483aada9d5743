#pragma once

#include "importers/events/decoding.h"

// Each reads the rest of the file. Events before the first word that gives the time's high bits have no time, and are
// left out.

namespace kinelens {

void decodeEvt2(ByteSource& source, EventRecorder& recorder);
void decodeEvt21(ByteSource& source, bool halvesSwapped, EventRecorder& recorder);
void decodeEvt3(ByteSource& source, EventRecorder& recorder);

} // namespace kinelens
