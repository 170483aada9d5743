#pragma once

#include <QtGlobal>

namespace kinelens {

/// A part of a stream, on the stream's own clock.
struct Cut {
    qint64 beginUs = 0;
    qint64 endUs = 0;
    int person = 0; ///< From 1, in a stream that tells people apart. 0 is everybody.
};

} // namespace kinelens
