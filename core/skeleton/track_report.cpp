#include "core/skeleton/track_report.h"

#include "core/skeleton/tracking.h"

namespace kinelens {
namespace {

constexpr qint64 longestLapseUs = 1'500'000;
constexpr float leastMeanConfidence = 0.45F;
// In lengths of the trunk, for the joints' mean distance.
constexpr float longestStep = 0.6F, closestApart = 0.6F;

/// NaN if they have no joint in common.
float meanDistance(Pose one, Pose other, bool inPicture) {
    float sum = 0, count = 0;
    for (const auto [from, to] : std::views::zip(one, other))
        if (const QVector3D step = to - from; isPresent(step)) {
            sum += inPicture ? std::hypot(step.x(), step.y()) : step.length();
            ++count;
        }
    return sum / count;
}

void add(std::vector<RowRange>& spans, qint64 frame) {
    if (spans.empty() || spans.back().end < frame) spans.push_back({frame, frame});
    spans.back().end = frame + 1;
}

bool isDoubtful(const RecordedSkeletons& recorded, const Skeletons& skeletons, qsizetype frame, qsizetype person,
                float trunk) {
    const Pose pose = skeletons.pose(frame, person);
    const bool flat = recorded.liesFlatInPicture();
    if (frame > 0 && meanDistance(skeletons.pose(frame - 1, person), pose, flat) > longestStep * trunk) return true;
    for (qsizetype other = 0; other < person; ++other)
        if (meanDistance(skeletons.pose(frame, other), pose, flat) < closestApart * trunk) return true;
    if (recorded.confidence.empty()) return false;
    const auto sure = std::span(recorded.confidence).subspan(pose.data() - skeletons.points.data(), pose.size());
    return std::reduce(sure.begin(), sure.end()) < leastMeanConfidence * static_cast<float>(sure.size());
}

} // namespace

TrackReport TrackReport::of(const SkeletonStream& stream, const JobContext& job) {
    constexpr qint64 framesAtOnce = 4096;
    const std::vector<std::int64_t>& times = stream.frameTimes();
    TrackReport report;
    std::vector<bool> doubted(times.size());
    std::vector<qsizetype> counts;
    qsizetype chosen = -1;
    for (qint64 next = 0; next < std::ssize(times); next += framesAtOnce) {
        job.stopIfCancelled();
        const qint64 first = std::max<qint64>(0, next - 1);
        const RecordedSkeletons recorded = stream.asRecorded({first, next + framesAtOnce});
        const Skeletons skeletons = recorded.trusted();
        const float trunk = bodySize(skeletons);
        report.seen.resize(skeletons.people);
        counts.resize(skeletons.people);
        chosen = skeletons.mainPerson;
        for (qsizetype frame = next - first; frame < skeletons.frames(); ++frame)
            for (qsizetype person = 0; person < skeletons.people; ++person) {
                if (!skeletons.shows(frame, person)) continue;
                add(report.seen[person], first + frame);
                ++counts[person];
                if (isDoubtful(recorded, skeletons, frame, person, trunk)) doubted[first + frame] = true;
            }
    }
    for (qsizetype person = 0; person < std::ssize(report.seen); ++person)
        for (const RowRange gap : report.gapsOf(person))
            if (times[gap.end] - times[gap.begin] <= longestLapseUs)
                std::fill(doubted.begin() + gap.begin, doubted.begin() + gap.end, true);
    for (qint64 frame = 0; frame < std::ssize(doubted); ++frame)
        if (doubted[frame]) add(report.doubtful, frame);
    if (const std::vector ranked = rankPeople(counts, chosen); !ranked.empty()) report.mainPerson = ranked.front();
    return report;
}

std::vector<RowRange> TrackReport::gapsOf(qsizetype person) const {
    std::vector<RowRange> gaps;
    for (const auto [before, after] : seen.at(person) | std::views::pairwise)
        gaps.push_back({before.end, after.begin});
    return gaps;
}

} // namespace kinelens
