#include "models/video/shot_plan.h"

#include "core/result.h"
#include "core/text.h"
#include "models/settings.h"

#include <ranges>

namespace kinelens {
namespace {

constexpr double shortSide = 256, longSide = 340, testSide = 224;

/// The picture as crops are measured on it. As in TSN, one that is longer than 4:3 is squeezed, so that its ends are
/// not lost.
QSizeF canvasFor(QSize shape) {
    return QSizeF(shape).scaled(shortSide, shortSide, Qt::KeepAspectRatioByExpanding).boundedTo({longSide, longSide});
}

/// `place` goes from 0 to 1 over the room that the crop leaves.
QRectF areaOf(QSize shape, QSizeF size, QPointF place) {
    const QSizeF share(size.width() / canvasFor(shape).width(), size.height() / canvasFor(shape).height());
    return {QPointF(place.x() * (1 - share.width()), place.y() * (1 - share.height())), share};
}

} // namespace

Cutting::Cutting(const QJsonObject& settings)
    : window_(settings[u"window"].toInt()), stride_(settings[u"stride"].toInt()), step_(settings[u"step"].toInt()),
      views_(settings[u"views"].toInt()), mostWindows_(settings[u"most_windows"].toInt()),
      lastWindow_(settings[u"last_window"].toBool()), mirror_(settings[u"mirror"].toBool()),
      sides_(integersOf(settings[u"crops"])) {
    if (sides_.empty()) refuse(u"crops needs at least one side."_s);
    std::ranges::sort(sides_);
}

PictureCrop Cutting::drawCrop(QSize shape, Random& random) const {
    // A width and a height are at most one step apart.
    std::vector<QSizeF> sizes;
    for (qsizetype across = 0; across < std::ssize(sides_); ++across)
        for (qsizetype down = std::max<qsizetype>(0, across - 1);
             down < std::min<qsizetype>(across + 2, std::ssize(sides_)); ++down)
            sizes.emplace_back(sides_[across], sides_[down]);
    constexpr std::array<QPointF, 5> places{{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0.5, 0.5}}};
    const QSizeF size = sizes[random.below(sizes.size())];
    const QPointF place = places.at(random.below(places.size()));
    return {.area = areaOf(shape, size, place), .mirrored = random.below(2) == 0 && mirror_};
}

PictureCrop Cutting::cropOfView(qsizetype view, QSize shape) const {
    if (view == 0) return {.area = areaOf(shape, {testSide, testSide}, {0.5, 0.5})};
    if (view == 1) return {.mirrored = mirror_};
    Random random{static_cast<std::uint64_t>(view)};
    return {.area = drawCrop(shape, random).area, .mirrored = mirror_ && (view + view / 2) % 2 == 1};
}

std::vector<qsizetype> Cutting::windowStarts(qsizetype length) const {
    std::vector<qsizetype> starts{0};
    while (starts.back() + stride_ + window_ <= length)
        starts.push_back(starts.back() + stride_);
    if (lastWindow_ && starts.back() + window_ < length) starts.push_back(length - window_);
    if (mostWindows_ == 0 || std::ssize(starts) <= mostWindows_) return starts;
    std::vector<qsizetype> spread(mostWindows_);
    for (qsizetype index = 0; index < mostWindows_; ++index)
        spread[index] = starts[(2 * index + 1) * std::ssize(starts) / (2 * mostWindows_)];
    return spread;
}

qsizetype Cutting::placeIn(qsizetype length, qsizetype start, qsizetype nth) const {
    return length >= window_ ? start + nth : nth * length / window_;
}

ShotPlan Cutting::plan(std::span<const qsizetype> frames, QSize shape) const {
    // The views take turns at the frames, so that as many views as the step cost no more than one of every frame.
    using Sight = std::pair<qsizetype, qsizetype>; // a frame and a view
    std::vector<Sight> inWindows;
    for (qsizetype view = 0; view < views_; ++view) {
        const qsizetype first = std::min<qsizetype>(view % step_, std::ssize(frames) - 1);
        const qsizetype length = (std::ssize(frames) - first + step_ - 1) / step_;
        for (const qsizetype start : windowStarts(length))
            for (qsizetype nth = 0; nth < window_; ++nth)
                inWindows.emplace_back(frames[first + step_ * placeIn(length, start, nth)], view);
    }
    std::vector<Sight> distinct = inWindows;
    std::ranges::sort(distinct);
    distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());

    ShotPlan plan{.views = std::vector<std::vector<std::int64_t>>(views_)};
    for (const auto& [frame, view] : distinct) {
        plan.views[view].push_back(std::ssize(plan.shots));
        plan.shots.push_back({frame, cropOfView(view, shape)});
    }
    for (const Sight& sight : inWindows)
        plan.windows.push_back(std::ranges::lower_bound(distinct, sight) - distinct.begin());
    return plan;
}

std::vector<Shot> Cutting::drawShots(std::span<const qsizetype> frames, QSize shape, Random& random) const {
    const PictureCrop crop = drawCrop(shape, random);
    const qsizetype length = (std::ssize(frames) + step_ - 1) / step_;
    const auto first =
        static_cast<qsizetype>(random.below(std::max<qsizetype>(1, std::ssize(frames) - (window_ - 1) * step_)));
    std::vector<Shot> shots(window_);
    for (qsizetype nth = 0; nth < window_; ++nth)
        shots[nth] = {frames[first + step_ * placeIn(length, 0, nth)], crop};
    return shots;
}

std::vector<std::int64_t> Cutting::drawWindow(const ShotPlan& plan, Random& random) const {
    const std::vector<std::int64_t>& view = plan.views[random.below(plan.views.size())];
    const qsizetype windows = std::ssize(plan.windows) / window_;
    // Where the windows overlap, one may start anywhere. Otherwise it would leap over what was left out.
    const bool isWhole = stride_ <= window_ && (mostWindows_ == 0 || windows < mostWindows_ * views_);
    const std::span<const std::int64_t> chosen =
        isWhole && std::ssize(view) >= window_
            ? std::span(view).subspan(random.below(view.size() - window_ + 1), window_)
            : std::span(plan.windows).subspan(random.below(windows) * window_, window_);
    return {chosen.begin(), chosen.end()};
}

} // namespace kinelens
