#include "models/pose/looks.h"

#include <QPolygonF>

#include <numbers>

namespace kinelens {
namespace {

constexpr int cellsAlong = 64;

QRect cellsAround(const Sighting& known) {
    QPolygonF joints;
    for (const auto [x, y, depth] : known.joints)
        joints << cellsAlong * QPointF(x, y);
    const double margin = 0.08 * cellsAlong * known.body.side;
    return joints.boundingRect().adjusted(-margin, -margin, margin, margin).toAlignedRect();
}

/// Cells that changed, each with those within three cells of it.
std::vector<std::vector<QPoint>> clustersOf(std::vector<QPoint> cells) {
    std::vector<std::vector<QPoint>> clusters;
    while (!cells.empty()) {
        std::vector<QPoint>& cluster = clusters.emplace_back(1, cells.back());
        cells.pop_back();
        for (std::size_t next = 0; next < cluster.size(); ++next) {
            const auto near = std::ranges::partition(
                cells, [&](QPoint cell) { return (cell - cluster[next]).manhattanLength() > 3; });
            cluster.append_range(near);
            cells.erase(near.begin(), near.end());
        }
    }
    return clusters;
}

} // namespace

std::vector<Patch> looksAt(QSizeF picture) {
    constexpr float quarter = std::numbers::pi_v<float> / 2;
    const float longSide = static_cast<float>(std::max(picture.width(), picture.height()));
    const float width = static_cast<float>(picture.width()) / longSide,
                height = static_cast<float>(picture.height()) / longSide;
    const Patch whole{width / 2, height / 2, 1};
    std::vector<Patch> others;
    const auto addParts = [&](float side) {
        const auto stepsOver = [&](float length) { return std::max(1, qCeil((length - side) / (0.7F * side)) + 1); };
        const auto centreOf = [&](int step, float length) {
            return stepsOver(length) == 1 ? length / 2
                                          : side / 2 + (length - side) * static_cast<float>(step) /
                                                           static_cast<float>(stepsOver(length) - 1);
        };
        for (int row = 0; row < stepsOver(height); ++row)
            for (int column = 0; column < stepsOver(width); ++column)
                others.push_back({centreOf(column, width), centreOf(row, height), side});
    };
    for (const float turns : {2.0F, 1.0F, -1.0F})
        others.push_back({whole.x, whole.y, 1, turns * quarter});
    addParts(0.45F);
    std::vector<Patch> looks;
    for (std::size_t index = 0; index < others.size(); ++index) {
        if (index % 3 == 0) looks.push_back(whole);
        looks.push_back(others[index]);
    }
    // So that every look comes round, whichever step is taken.
    while (std::gcd(looks.size(), framesBetweenLooks) != 1)
        looks.push_back(whole);
    return looks;
}

std::optional<Patch> movingBodyIn(const QImage& picture, const QImage& before, std::span<const Sighting> known) {
    constexpr int leastChange = 14, fewestCells = 8;
    const auto cellsOf = [](const QImage& image) {
        return image.scaled(cellsAlong, cellsAlong, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    };
    const QImage now = cellsOf(picture), then = cellsOf(before);
    const std::vector taken(std::from_range, known | std::views::transform(cellsAround));
    std::vector<QPoint> changed;
    for (int y = 0; y < now.height(); ++y)
        for (int x = 0; x < now.width(); ++x)
            if (std::abs(qGray(now.pixel(x, y)) - qGray(then.pixel(x, y))) >= leastChange &&
                std::ranges::none_of(taken, [&](QRect area) { return area.contains(x, y); }))
                changed.emplace_back(x, y);
    if (changed.size() < fewestCells) return {};
    const std::vector<QPoint> largest = std::ranges::max(clustersOf(std::move(changed)), {}, std::ranges::size);
    const QRectF area = QPolygon(QList(largest.begin(), largest.end())).boundingRect();
    // What is wider than most of the picture is the camera's own movement.
    if (largest.size() < fewestCells || area.width() > 0.7 * now.width()) return {};
    return Patch{.x = static_cast<float>(area.center().x() / cellsAlong),
                 .y = static_cast<float>(area.center().y() / cellsAlong),
                 .side = static_cast<float>(1.4 * std::max(area.width(), area.height()) / cellsAlong)};
}

} // namespace kinelens
