#pragma once

#include "viz/colours.h"

#include <QPalette>

class QPainter;

namespace kinelens {

struct Legend {
    QString title; ///< With the unit.
    ColourScale scale;
    QString lowText;
    QString highText;
};

/// With the scale's ends written out.
Legend legendOf(const QString& title, const ColourScale& scale);

/// One line from the left of `area`: the title, the low end, the colours, the high end. Returns where it ends.
double paintLegend(QPainter& painter, const QRectF& area, const QPalette& palette, const Legend& legend,
                   double barWidth = 80);

} // namespace kinelens
