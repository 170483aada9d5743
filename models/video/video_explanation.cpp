#include "models/video/video_sample.h"

#include "core/runs/run_results.h"

#include <ranges>

namespace kinelens {
namespace {

constexpr float unseen = std::numeric_limits<float>::quiet_NaN();

/// The frames of the stream that start within a span.
auto framesWithin(const std::vector<std::int64_t>& times, TimeRange span) {
    return std::views::iota(std::ranges::lower_bound(times, span.begin) - times.begin(),
                            std::ranges::lower_bound(times, span.end) - times.begin());
}

/// The time from shot to shot within a window.
std::int64_t stepOf(const VideoSample& sample) {
    const std::vector<std::int64_t>& view = sample.plan.views.front();
    return view.size() > 1 ? sample.timeOf(view[1]) - sample.timeOf(view[0]) : 1;
}

/// The mean probabilities of the windows over each frame, for the three classes that reach highest.
QList<Explanation::ClassCurve> curvesOf(const VideoSample& sample, Array probabilities) {
    const std::vector<std::int64_t>& times = sample.stream->frameTimes();
    const std::int64_t windows = probabilities.shape().at(0), length = std::ssize(sample.plan.windows) / windows;
    std::vector<float> highest(probabilities.shape().at(1));
    for (std::int64_t window = 0; window < windows; ++window) {
        const std::span row = probabilities.row(window);
        std::ranges::copy(softmax(row), row.begin());
        for (std::size_t index = 0; index < row.size(); ++index)
            highest[index] = std::max(highest[index], row[index]);
    }
    std::vector<qsizetype> order(std::from_range, std::views::iota(qsizetype{0}, std::ssize(highest)));
    std::ranges::stable_sort(order, std::greater<>(), [&](qsizetype index) { return highest[index]; });

    QList<Explanation::ClassCurve> curves;
    for (const qsizetype index : order | std::views::take(3)) {
        std::vector<float> sums(times.size()), counts(times.size());
        for (std::int64_t window = 0; window < windows; ++window) {
            const std::span shots = std::span(sample.plan.windows).subspan(window * length, length);
            for (const qsizetype frame :
                 framesWithin(times, {sample.timeOf(shots.front()), sample.timeOf(shots.back()) + stepOf(sample)})) {
                sums[frame] += probabilities.row(window)[index];
                ++counts[frame];
            }
        }
        std::ranges::transform(sums, counts, sums.begin(), std::divides<>());
        curves << Explanation::ClassCurve{.index = index, .values = sums};
    }
    return curves;
}

/// As shares of the highest. An LSTM leans on the first frame of any window, which says nothing about the clip, so each
/// is the mean over half a window around it.
std::vector<float> evenedOverWindows(const VideoSample& sample, std::span<const std::int64_t> shots,
                                     const std::vector<float>& peaks, std::int64_t windows) {
    const std::int64_t reach = stepOf(sample) * std::ssize(sample.plan.windows) / windows / 4;
    std::vector<float> means;
    for (const std::int64_t middle : shots) {
        float sum = 0, count = 0;
        for (std::size_t index = 0; index < shots.size(); ++index)
            if (std::abs(sample.timeOf(shots[index]) - sample.timeOf(middle)) <= reach) {
                sum += peaks[index];
                ++count;
            }
        means.push_back(sum / count);
    }
    std::ranges::transform(means, means.begin(), [most = std::ranges::max(means)](float mean) { return mean / most; });
    return means;
}

} // namespace

Explanation explainVideo(const VideoSample& sample, const NamedArrays& outputs) {
    const Array& maps = outputs.at("grad_cam");
    const std::span shots = arrayNamed(outputs, "grad_cam_shots").values<std::int64_t>();
    const std::vector<std::int64_t>& times = sample.stream->frameTimes();
    Explanation explanation{
        .title = u"Grad-CAM"_s,
        .measure = u"Grad-CAM"_s,
        .frames = std::vector(times.size(), unseen),
        .partsAsPicture = {static_cast<int>(maps.shape().at(2)), static_cast<int>(maps.shape().at(1))},
        .partsArea = sample.plan.shots[shots.front()].crop.area,
        .curves = curvesOf(sample, arrayNamed(outputs, "window_logits"))};
    // The values have no unit. Each map is given as shares of its own highest, and the frames carry those highest.
    constexpr float least = std::numeric_limits<float>::min();
    std::vector<float> peaks;
    for (qsizetype index = 0; index < std::ssize(shots); ++index) {
        const float peak = peaks.emplace_back(std::max(std::ranges::max(maps.row(index)), least));
        explanation.parts.append_range(maps.row(index) |
                                       std::views::transform([&](float value) { return value / peak; }));
    }
    const std::vector<float> strengths =
        evenedOverWindows(sample, shots, peaks, arrayNamed(outputs, "window_logits").shape().at(0));

    // Each map stands for the time up to the next, but not across what the windows left out.
    const std::int64_t reach = stepOf(sample) * ((std::ssize(sample.plan.views.front()) - 1) / std::ssize(shots) + 2);
    for (qsizetype index = 0; index < std::ssize(shots); ++index) {
        TimeRange span{sample.timeOf(shots[index]), sample.timeOf(shots[index]) + reach};
        if (index + 1 < std::ssize(shots)) span.end = std::min<qint64>(span.end, sample.timeOf(shots[index + 1]));
        explanation.partSpans.push_back(span);
        if (const auto hands = sample.stream->shareAs<HandsStream>())
            explanation.partTiles.push_back(hands->tilesOf(sample.plan.shots[shots[index]]));
        for (const qsizetype frame : framesWithin(times, span))
            explanation.frames[frame] = strengths[index];
    }
    return explanation;
}

} // namespace kinelens
