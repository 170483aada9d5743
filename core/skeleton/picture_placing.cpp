#include "core/skeleton/picture_placing.h"

#include <QLineF>
#include <QPainter>

namespace kinelens {
namespace {

using Terms = std::array<double, 4>;

Terms termsOf(QVector3D point) {
    return {point.x() / point.z(), point.y() / point.z(), 1 / point.z(), 1};
}

/// The normal equations, by elimination. They are held a little towards 0, since one body spans little depth.
Terms solve(const std::vector<std::pair<QVector3D, QPointF>>& seen, qreal (QPointF::*coordinate)() const) {
    std::array<std::array<double, 5>, 4> rows{};
    for (const auto& [point, pixel] : seen) {
        const Terms terms = termsOf(point);
        for (std::size_t row = 0; row < 4; ++row)
            for (std::size_t column = 0; column < 5; ++column)
                rows[row][column] += terms[row] * (column < 4 ? terms[column] : (pixel.*coordinate)());
    }
    for (std::size_t pivot = 0; pivot < 4; ++pivot) {
        rows[pivot][pivot] += 1e-7;
        for (std::size_t row = 0; row < 4; ++row) {
            const double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (std::size_t column = 0; column < 5; ++column)
                rows[row][column] -= factor * rows[pivot][column];
        }
    }
    Terms solution{};
    for (std::size_t row = 0; row < 4; ++row)
        solution[row] = rows[row][4] / rows[row][row];
    return solution;
}

} // namespace

std::optional<Projection> Projection::fit(const std::vector<std::pair<QVector3D, QPointF>>& seen) {
    constexpr std::size_t fewestPoints = 12;
    constexpr double worstMeanPixels = 25;
    if (seen.size() < fewestPoints) return {};
    const Projection projection{solve(seen, &QPointF::x), solve(seen, &QPointF::y)};
    double error = 0;
    for (const auto& [point, pixel] : seen)
        error += QLineF(projection.of(point), pixel).length() / static_cast<double>(seen.size());
    return error < worstMeanPixels ? std::optional(projection) : std::nullopt;
}

QPointF Projection::of(QVector3D point) const {
    const Terms terms = termsOf(point);
    return {std::inner_product(terms.begin(), terms.end(), across.begin(), 0.0),
            std::inner_product(terms.begin(), terms.end(), down.begin(), 0.0)};
}

QJsonArray Projection::toJson() const {
    QJsonArray json;
    for (const Terms& terms : {across, down})
        for (const double term : terms)
            json << std::round(100 * term) / 100;
    return json;
}

Projection Projection::fromJson(const QJsonArray& json) {
    Projection projection;
    for (int term = 0; term < 4; ++term) {
        projection.across[term] = json[term].toDouble();
        projection.down[term] = json[4 + term].toDouble();
    }
    return projection;
}

QColor colourOfPerson(qsizetype person) {
    constexpr std::array<QRgb, 5> colours{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0x8A7A00};
    return {colours.at(person % colours.size())};
}

void drawSkeletons(QPainter& painter, const Skeletons& skeletons, const std::function<QPointF(QVector3D)>& place,
                   const QColor& boneColour, double width) {
    painter.setRenderHint(QPainter::Antialiasing);
    for (qsizetype person = 0; person < skeletons.people; ++person) {
        const Pose pose = skeletons.pose(0, person);
        painter.setPen(QPen(boneColour, width, Qt::SolidLine, Qt::RoundCap));
        for (const auto [from, to] : skeletons.layout->lines())
            if (isPresent(pose[from] + pose[to])) painter.drawLine(place(pose[from]), place(pose[to]));
        painter.setPen(QPen(colourOfPerson(person), 10 * width / 3, Qt::SolidLine, Qt::RoundCap));
        for (const QVector3D point : pose)
            if (isPresent(point)) painter.drawPoint(place(point));
        painter.setPen(QPen(Qt::white, 2 * width, Qt::SolidLine, Qt::RoundCap));
        for (const int joint : skeletons.invented)
            if (joint >= 0 && isPresent(pose[joint])) painter.drawPoint(place(pose[joint]));
    }
}

} // namespace kinelens
