#pragma once

#include <QColor>
#include <QList>

#include <span>

namespace kinelens {

/// A colour for each value between two ends.
struct ColourScale {
    QList<QColor> stops; ///< Evenly spaced.
    double low = 0;
    double high = 1;

    QColor at(double value) const;
};

/// Viridis, stretched over the weights that are numbers. It reads the same with any kind of colour blindness.
/// Evidence, which has negative weights, goes from blue through grey to orange.
ColourScale attentionScale(std::span<const float> weights);

/// Blue below zero and orange above, reaching as far as the weights do.
ColourScale signedScale(std::span<const float> weights, const QColor& background);

/// From Okabe and Ito's colour-blind-safe set. 0 is the blue that stands for right answers, 1 the orange for wrong
/// ones.
QColor seriesColour(qsizetype index, bool dark);

QColor mixed(const QColor& from, const QColor& to, double share);

} // namespace kinelens
