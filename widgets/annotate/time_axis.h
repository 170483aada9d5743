#pragma once

#include <QtGlobal>

namespace kinelens {

/// A span of a clip's clock, laid over some pixels.
struct TimeAxis {
    double beginUs = 0;
    double spanUs = 1;
    double left = 0;
    double width = 1;

    double xOf(qint64 timeUs) const { return left + width * (static_cast<double>(timeUs) - beginUs) / spanUs; }
    qint64 timeAt(double x) const { return qRound64(beginUs + spanUs * (x - left) / width); }
    double right() const { return left + width; }
};

} // namespace kinelens
