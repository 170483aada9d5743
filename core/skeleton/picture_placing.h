#pragma once

#include "core/skeleton/skeletons.h"

#include <QColor>
#include <QJsonArray>
#include <QPointF>
#include <QSize>

class QPainter;

namespace kinelens {

/// Where a camera sees a point in space: each picture coordinate is a x/z + b y/z + c/z + d. The third term is for a
/// colour camera that sits beside the depth camera.
struct Projection {
    std::array<double, 4> across{};
    std::array<double, 4> down{};

    /// By least squares. None if there are too few points, or if they fit no camera.
    static std::optional<Projection> fit(const std::vector<std::pair<QVector3D, QPointF>>& seen);
    QPointF of(QVector3D point) const;

    QJsonArray toJson() const;
    static Projection fromJson(const QJsonArray& json);
};

QColor colourOfPerson(qsizetype person);

/// Draws each person's bones and joints where `place` puts them, `width` being that of a bone. Invented joints are
/// hollow.
void drawSkeletons(QPainter& painter, const Skeletons& skeletons, const std::function<QPointF(QVector3D)>& place,
                   const QColor& boneColour, double width);

} // namespace kinelens
