#include "importers/skeleton/detections.h"

#include <QHash>
#include <QRegularExpression>

#include <ranges>

namespace kinelens {
namespace {

using Detections = std::span<const Detection>;

/// A detector leaves out the frames in which it found nobody. Numbers that go in larger steps are kept as they are.
std::vector<double> completeFrames(std::vector<double> frames) {
    std::ranges::sort(frames);
    frames.erase(std::ranges::unique(frames).begin(), frames.end());
    const bool countsInOnes =
        std::ranges::adjacent_find(frames, [](double one, double next) { return next - one == 1; }) != frames.end();
    const bool whole = std::ranges::all_of(frames, [](double frame) { return frame == std::floor(frame); });
    if (!countsInOnes || !whole || frames.back() - frames.front() > 20 * static_cast<double>(frames.size()) + 1000)
        return frames;
    std::vector<double> all(static_cast<std::size_t>(frames.back() - frames.front()) + 1);
    std::ranges::generate(all, [next = frames.front()] mutable { return next++; });
    return all;
}

/// The joints' mean distance, in lengths of the larger body.
float distanceBetween(const Detection& earlier, const Detection& later) {
    const Bounds before = boundsOf(earlier.points), after = boundsOf(later.points);
    float sum = 0, count = 0;
    for (std::size_t joint = 0; joint < earlier.points.size(); ++joint)
        if (const QVector3D step = later.points[joint] - earlier.points[joint]; isPresent(step)) {
            sum += step.length();
            ++count;
        }
    const float distance = count > 0 ? sum / count : before.centre().distanceToPoint(after.centre());
    return distance / std::max({before.size().length(), after.size().length(), 1e-6F});
}

/// There are as many places as people in the fullest frame. The nearest pairs of a pose and a place's last pose go
/// first, and a place that is still free is as near as one body's length.
std::vector<qsizetype> placesByNearness(const std::vector<Detections>& frames, qsizetype people) {
    std::vector<qsizetype> places;
    std::vector<const Detection*> last(people);
    for (const Detections frame : frames) {
        std::vector<std::tuple<float, qsizetype, qsizetype>> pairs;
        for (qsizetype index = 0; index < std::ssize(frame); ++index)
            for (qsizetype place = 0; place < people; ++place)
                pairs.emplace_back(last[place] != nullptr && people > 1
                                       ? std::fmin(distanceBetween(*last[place], frame[index]), 1e9F)
                                       : 1,
                                   index, place);
        std::ranges::sort(pairs);
        std::vector<qsizetype> chosen(frame.size(), -1);
        for (const auto& [distance, index, place] : pairs)
            if (chosen[index] < 0 && !std::ranges::contains(chosen, place)) {
                chosen[index] = place;
                last[place] = &frame[index];
            }
        places.append_range(chosen);
    }
    return places;
}

/// Each id has a place of its own. Past 16, a new one takes the place of somebody who has gone for good.
std::vector<qsizetype> placesById(Detections detections) {
    constexpr qsizetype mostKeptApart = 16;
    QHash<QString, double> lastFrame;
    for (const Detection& detection : detections)
        lastFrame[detection.id] = detection.frame;
    QHash<QString, qsizetype> placeOf;
    std::vector<double> takenUntil;
    std::vector<qsizetype> places;
    for (const Detection& detection : detections) {
        if (!placeOf.contains(detection.id)) {
            auto place = std::ranges::min_element(takenUntil);
            if (std::ssize(takenUntil) < mostKeptApart || *place >= detection.frame)
                place = takenUntil.emplace(takenUntil.end());
            *place = lastFrame.value(detection.id);
            placeOf.insert(detection.id, place - takenUntil.begin());
        }
        places.push_back(placeOf.value(detection.id));
    }
    return places;
}

/// Untracked files give everybody no id, or the same one.
bool idsTellPeopleApart(const std::vector<Detections>& frames) {
    return std::ranges::all_of(frames, [](Detections frame) {
        return std::ranges::all_of(frame, [&](const Detection& one) {
            return !one.id.isEmpty() && std::ranges::count(frame, one.id, &Detection::id) == 1;
        });
    });
}

} // namespace

Detection Detection::fromKeypoints(std::span<const float> values, int coordinates) {
    Detection detection;
    for (std::size_t at = 0; at + coordinates < values.size(); at += coordinates + 1) {
        detection.points.push_back(seenOrMissing({values[at], values[at + 1], coordinates == 3 ? values[at + 2] : 0}));
        detection.confidence.push_back(values[at + coordinates]);
    }
    return detection;
}

std::optional<double> frameNumberIn(const QString& imageName) {
    static const QRegularExpression number(uR"((\d{1,15})[^\d/]*?(?:\.\w+)?\z)"_s);
    const QRegularExpressionMatch match = number.match(imageName);
    return match.hasMatch() ? std::optional(match.captured(1).toDouble()) : std::nullopt;
}

Capture followPeople(std::vector<Detection> detections, const Layout& layout, int coordinates,
                     std::vector<double> frames) {
    for (const Detection& detection : detections) {
        if (std::ssize(detection.points) != layout.jointCount())
            fail(u"A pose in frame %1 has %2 joints, and the others have %3."_s.arg(detection.frame, 0, 'g', 15)
                     .arg(detection.points.size())
                     .arg(layout.jointCount()));
        frames.push_back(detection.frame);
    }
    if (!std::ranges::all_of(frames, [](double frame) { return std::abs(frame) < 1e15; }))
        fail(u"A frame has no number."_s);
    std::erase_if(detections,
                  [](const Detection& detection) { return std::ranges::none_of(detection.points, isPresent); });
    if (detections.empty()) fail(u"There is no body in any frame."_s);
    std::ranges::stable_sort(detections, {}, &Detection::frame);
    std::vector<Detections> byFrame;
    for (const auto& frame :
         detections | std::views::chunk_by([](const auto& one, const auto& next) { return one.frame == next.frame; }))
        byFrame.emplace_back(frame);
    const qsizetype fullest = std::ssize(std::ranges::max(byFrame, {}, &Detections::size));
    if (fullest > mostPeople) fail(u"A frame has %1 people; the limit is %2."_s.arg(fullest).arg(mostPeople));
    const std::vector<qsizetype> places =
        idsTellPeopleApart(byFrame) ? placesById(detections) : placesByNearness(byFrame, fullest);

    Capture capture{.frameNumbers = completeFrames(std::move(frames))};
    capture.allocate(layout, std::ssize(capture.frameNumbers), std::ranges::max(places) + 1, coordinates);
    Skeletons& skeletons = capture.skeletons;
    if (!detections.front().confidence.empty()) capture.confidence.resize(skeletons.points.size());
    for (std::size_t index = 0; index < detections.size(); ++index) {
        const Detection& detection = detections[index];
        const qsizetype frame =
            std::ranges::lower_bound(capture.frameNumbers, detection.frame) - capture.frameNumbers.begin();
        const qsizetype start = (frame * skeletons.people + places[index]) * skeletons.joints();
        std::ranges::copy(detection.points, skeletons.points.begin() + start);
        if (!capture.confidence.empty()) std::ranges::copy(detection.confidence, capture.confidence.begin() + start);
    }
    return capture;
}

} // namespace kinelens
