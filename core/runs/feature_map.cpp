#include "core/runs/feature_map.h"

#include "core/base/random.h"
#include "core/parallel.h"

#include <ranges>

namespace kinelens {
namespace {

constexpr std::size_t kept = 32;
using Point = std::array<float, kept>;

void addScaled(Point& sum, const Point& point, float factor) {
    for (std::size_t axis = 0; axis < kept; ++axis)
        sum[axis] += factor * point[axis];
}

void makeOrthonormal(std::vector<Point>& basis) {
    const auto dot = [&](std::size_t one, std::size_t other) {
        return std::transform_reduce(basis.begin(), basis.end(), 0.0F, std::plus(),
                                     [&](const Point& row) { return row[one] * row[other]; });
    };
    for (std::size_t axis = 0; axis < kept; ++axis) {
        const float before = std::sqrt(dot(axis, axis));
        for (std::size_t earlier = 0; earlier < axis; ++earlier)
            for (const float share = dot(axis, earlier); Point& row : basis)
                row[axis] -= share * row[earlier];
        // With fewer dimensions than axes, what is left is only rounding.
        for (const float length = std::sqrt(dot(axis, axis)); Point& row : basis)
            row[axis] = length > 1e-4F * before ? row[axis] / length : 0;
    }
}

/// By subspace iteration.
std::vector<Point> principalComponents(const Array& rows, const JobContext& job) {
    const std::int64_t count = rows.shape().at(0), width = rows.shape().at(1);
    std::vector<float> mean(width);
    for (std::int64_t at = 0; const float value : rows.values())
        mean[at++ % width] += value / static_cast<float>(count);
    std::vector<Point> basis(width), points(count);
    for (Random random{0}; Point& row : basis)
        std::ranges::generate(row, [&] { return static_cast<float>(random.normal()); });
    for (int round = 0; round < 5; ++round) {
        job.stopIfCancelled();
        makeOrthonormal(basis);
        std::vector<Point> next(width);
        for (std::int64_t row = 0; row < count; ++row) {
            const auto values = rows.row(row);
            Point point{};
            for (std::int64_t column = 0; column < width; ++column)
                addScaled(point, basis[column], values[column] - mean[column]);
            for (std::int64_t column = 0; column < width; ++column)
                addScaled(next[column], point, values[column] - mean[column]);
            points[row] = point;
        }
        basis = std::move(next);
    }
    return points;
}

struct Edge {
    int from, to;
    float weight;
};

/// Each point's nearest, the nearer the stronger.
std::vector<Edge> neighbourGraph(const std::vector<Point>& points, const JobContext& job) {
    const qsizetype count = std::ssize(points), neighbours = std::min<qsizetype>(12, count - 1);
    std::array<std::vector<float>, kept> axes; // so that the loop over the points is vectorised
    for (std::size_t axis = 0; axis < kept; ++axis)
        axes[axis].assign_range(points | std::views::transform([&](const Point& point) { return point[axis]; }));
    std::vector<Edge> edges(count * neighbours);
    parallelFor(count, [&](qsizetype from) {
        job.stopIfCancelled();
        std::vector<float> squares(count);
        for (std::size_t axis = 0; axis < kept; ++axis)
            std::ranges::transform(
                squares, axes[axis], squares.begin(),
                [own = points[from][axis]](float sum, float other) { return sum + (own - other) * (own - other); });
        squares[from] = std::numeric_limits<float>::max();
        std::vector<int> nearest(neighbours);
        const auto squareOf = [&](int index) { return squares[index]; };
        std::ranges::partial_sort_copy(std::views::iota(0, static_cast<int>(count)), nearest, {}, squareOf, squareOf);
        for (qsizetype rank = 0; rank < neighbours; ++rank)
            edges[from * neighbours + rank] = {static_cast<int>(from), nearest[rank],
                                               std::exp(-0.15F * static_cast<float>(rank))};
    });
    return edges;
}

} // namespace

std::vector<QPointF> layOutMap(const Array& rows, const JobContext& job) {
    const std::vector<Point> points = principalComponents(rows, job);
    double reach = 1e-20;
    for (const Point& point : points)
        reach = std::max<double>(reach, std::hypot(point[0], point[1]));
    std::vector places(std::from_range, points | std::views::transform([&](const Point& point) {
                                            return QPointF(point[0], point[1]) * 10 / reach;
                                        }));
    const std::vector<Edge> edges = neighbourGraph(points, job);
    constexpr int epochs = 200, pushes = 5;
    Random random{0};
    for (int epoch = 0; epoch < epochs; ++epoch) {
        job.stopIfCancelled();
        const double rate = 1 - 1.0 * epoch / epochs;
        for (const auto [from, to, weight] : edges) {
            if (static_cast<int>(weight * static_cast<float>(epoch + 1)) ==
                static_cast<int>(weight * static_cast<float>(epoch)))
                continue;
            const QPointF gap = places[from] - places[to],
                          pull = gap * (rate * std::min(0.5, 2 / (1 + QPointF::dotProduct(gap, gap))));
            places[from] -= pull;
            places[to] += pull;
            for (int push = 0; push < pushes; ++push) {
                const QPointF away = places[from] - places[((random.next() >> 32U) * places.size()) >> 32U];
                const double square = QPointF::dotProduct(away, away);
                places[from] += away * (2 * rate / ((0.06 + square) * (1 + square)));
            }
        }
    }
    return places;
}

std::vector<std::pair<qsizetype, qsizetype>> nearlyEqualRows(const Array& rows, float share, const JobContext& job) {
    const qsizetype count = rows.shape().at(0);
    if (count < 10) return {};
    const std::vector<Point> points = principalComponents(rows, job);
    const auto distance = [&](qsizetype one, qsizetype other) {
        return std::sqrt(std::transform_reduce(points[one].begin(), points[one].end(), points[other].begin(), 0.0F,
                                               std::plus(), [](float a, float b) { return (a - b) * (a - b); }));
    };
    std::vector order(std::from_range, std::views::iota(qsizetype{0}, count));
    std::vector<float> nearest;
    for (const qsizetype one : order | std::views::stride(count / 200 + 1))
        nearest.push_back(std::ranges::min(order | std::views::transform([&](qsizetype other) {
                                               return other == one ? std::numeric_limits<float>::max()
                                                                   : distance(one, other);
                                           })));
    std::ranges::sort(nearest);
    const float reach = share * nearest[nearest.size() / 2];

    // Only rows that are as near along the first component can be.
    std::ranges::sort(order, {}, [&](qsizetype row) { return points[row][0]; });
    std::vector<std::pair<qsizetype, qsizetype>> pairs;
    for (auto one = order.begin(); one != order.end(); ++one)
        for (auto other = one + 1; other != order.end() && points[*other][0] - points[*one][0] < reach; ++other)
            if (distance(*one, *other) < reach) {
                pairs.emplace_back(std::minmax(*one, *other));
                break;
            }
    return pairs;
}

} // namespace kinelens
