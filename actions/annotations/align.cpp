#include "actions/annotations/align.h"

#include "actions/annotations/frame_clock.h"

namespace kinelens {
namespace {

/// A stream's motion from its own start, at its clip's pace.
class Motion {
public:
    Motion(const Stream& stream, const StreamInfo& info, const JobContext& job)
        : activity_(stream.activity(job)), info_(info) {
        info_.offsetUs = 0;
        for (const qint64 time : stream.frameTimes())
            times_.push_back(info_.toClipTime(time));
        // Events are counted after a frame's time. Other motion is what led up to it.
        if (!streamKinds().get(info.kind).activityLooksBack) {
            times_.push_back(lengthUs());
            activity_.insert(activity_.begin(), 0);
        }
        sums_.push_back(0);
        for (std::size_t frame = 1; frame < times_.size(); ++frame) // the root keeps one jolt from deciding it
            sums_.push_back(sums_.back() +
                            std::sqrt(activity_[frame]) * static_cast<double>(times_[frame] - times_[frame - 1]));
    }

    qint64 lengthUs() const { return info_.toClipTime(info_.durationUs); }

    std::vector<double> inSteps(qint64 stepUs) const {
        std::vector<double> means;
        for (qint64 time = times_.front(); time + stepUs <= times_.back(); time += stepUs)
            means.push_back((sumTo(time + stepUs) - sumTo(time)) / static_cast<double>(stepUs));
        return means;
    }

private:
    double sumTo(qint64 time) const {
        const qsizetype frame = frameAt(times_, time);
        return sums_[frame] + (frame + 1 < std::ssize(times_)
                                   ? std::sqrt(activity_[frame + 1]) * static_cast<double>(time - times_[frame])
                                   : 0);
    }

    std::vector<float> activity_;
    StreamInfo info_;
    std::vector<std::int64_t> times_;
    std::vector<double> sums_;
};

/// Pearson's, with `moved` starting `lag` steps into `fixed`. 0 unless they share half of the shorter.
double correlation(std::span<const double> fixed, std::span<const double> moved, qint64 lag) {
    const qint64 first = std::max<qint64>(0, lag),
                 count = std::min<qint64>(std::ssize(fixed), std::ssize(moved) + lag) - first;
    if (count < 8 || 2 * count < std::min(std::ssize(fixed), std::ssize(moved))) return 0;
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (qint64 at = first; at < first + count; ++at) {
        x += fixed[at];
        y += moved[at - lag];
        xx += fixed[at] * fixed[at];
        yy += moved[at - lag] * moved[at - lag];
        xy += fixed[at] * moved[at - lag];
    }
    const auto n = static_cast<double>(count);
    const double spread = (xx - x * x / n) * (yy - y * y / n);
    return spread > 1e-9 * xx * yy ? (xy - x * y / n) / std::sqrt(spread) : 0;
}

/// Every lag in coarse steps, then the best one's neighbours in finer ones.
Alignment byMotion(const Motion& fixed, const Motion& moved, StreamInfo placed, const JobContext& job) {
    constexpr qint64 mostSteps = 20'000;
    const qint64 finestUs = std::clamp<qint64>(std::min(fixed.lengthUs(), moved.lengthUs()) / 200, 1, 4000);
    qint64 stepUs = std::max(10 * finestUs, std::max(fixed.lengthUs(), moved.lengthUs()) / mostSteps);
    std::vector<double> one = fixed.inSteps(stepUs), other = moved.inSteps(stepUs), fits;
    for (qint64 lag = -std::ssize(other); lag <= std::ssize(one); ++lag) {
        job.stopIfCancelled();
        fits.push_back(correlation(one, other, lag));
    }
    const qint64 peak = std::ranges::max_element(fits) - fits.begin();
    const double best = fits[peak];
    if (best < 0.4)
        fail(u"Their motion is too unlike to line them up (a correlation of %1 at best). Do it by hand."_s.arg(best, 0,
                                                                                                               'f', 2));
    // Beyond the peak's own slopes, nothing may come near it: a repeated movement fits in several places.
    const auto isLow = [&](double fit) { return fit < 0.75 * best; };
    const auto rivals = [&](double fit) { return fit > best - std::min(0.05, 1 - best); };
    if (std::any_of(std::find_if(fits.begin() + peak, fits.end(), isLow), fits.end(), rivals) ||
        std::any_of(std::find_if(fits.rend() - peak - 1, fits.rend(), isLow), fits.rend(), rivals))
        fail(u"Their motion repeats, and fits in more than one place. Line them up by hand."_s);
    placed.offsetUs = (peak - std::ssize(other)) * stepUs;
    while (stepUs > finestUs) {
        const qint64 reachUs = std::exchange(stepUs, std::max(finestUs, stepUs / 10));
        one = fixed.inSteps(stepUs);
        other = moved.inSteps(stepUs);
        const auto lags =
            std::views::iota((placed.offsetUs - reachUs) / stepUs, (placed.offsetUs + reachUs) / stepUs + 1);
        placed.offsetUs = stepUs * std::ranges::max(lags, {}, [&](qint64 lag) { return correlation(one, other, lag); });
    }
    return {placed, u"their motion has a correlation of %1"_s.arg(best, 0, 'f', 2)};
}

using Times = std::vector<std::int64_t>;

/// Both recorded the same pulses, though either may have missed the first few.
Alignment bySharedTriggers(const Times& fixed, const Times& moved, StreamInfo placed) {
    constexpr qint64 slackUs = 1000, mostMissed = 20;
    qint64 most = 0, best = 0;
    for (const qint64 one : fixed | std::views::take(mostMissed))
        for (const qint64 other : moved | std::views::take(mostMissed)) {
            const qint64 matched = std::ranges::count_if(moved | std::views::take(2000), [&](qint64 time) {
                const auto near = std::ranges::lower_bound(fixed, time + one - other - slackUs);
                return near != fixed.end() && *near <= time + one - other + slackUs;
            });
            if (matched > most) std::tie(most, best) = std::pair(matched, one - other);
        }
    if (most == 1 && fixed.size() + moved.size() > 2) fail(u"Their triggers are not the same pulses."_s);
    placed.offsetUs = best;
    placed.rate = 1;
    return {placed, u"they share %1"_s.arg(counted(most, u"trigger"_s))};
}

/// One recorded a pulse at the other's start, or one at each of its frames, which also gives their clocks' rate.
Alignment byFrameTriggers(const Times& pulses, const Times& frames, bool pulsesAreFixed, StreamInfo placed) {
    const std::size_t edges = pulses.size() == 2 * frames.size() ? 2 : 1;
    const bool onEachFrame = frames.size() > 1 && pulses.size() == edges * frames.size();
    const std::pair ofPulses(pulses.front(), pulses[pulses.size() - edges]), ofFrames(frames.front(), frames.back());
    const auto [fixed, moved] = pulsesAreFixed ? std::pair(ofPulses, ofFrames) : std::pair(ofFrames, ofPulses);
    if (onEachFrame)
        placed.rate = static_cast<double>(moved.second - moved.first) / static_cast<double>(fixed.second - fixed.first);
    placed.offsetUs = fixed.first - qRound64(static_cast<double>(moved.first) / placed.rate);
    return {placed, onEachFrame ? u"each frame has a trigger"_s
                                : u"the first of %1 is taken for the first frame"_s.arg(
                                      counted(std::ssize(pulses), u"trigger"_s))};
}

} // namespace

QList<StreamInfo> movableStreams(const Clip& clip) {
    QList<StreamInfo> streams = clip.streams;
    streams.removeIf([&](const StreamInfo& stream) { return stream.role == leadingStream(clip)->role; });
    return streams;
}

StreamInfo movableStream(const Clip& clip, const QString& role) {
    QStringList roles;
    for (const StreamInfo& stream : movableStreams(clip))
        roles << stream.role;
    if (roles.isEmpty()) refuse(u"The clip %1 has no two streams to line up."_s.arg(inQuotes(clip.id)));
    if (!roles.contains(role) && (!role.isEmpty() || roles.size() > 1))
        refuse(u"Name the stream to move: %1. The %2 stays where it is."_s.arg(roles.join(u" or "),
                                                                               leadingStream(clip)->role));
    return *clip.streamIn(role.isEmpty() ? roles.first() : role);
}

Alignment findAlignment(const Project& project, const Clip& clip, const QString& role, AlignBy by, JobContext& job) {
    const StreamInfo info = movableStream(clip, role), leading = *leadingStream(clip);
    const std::shared_ptr<const Stream> fixed = project.openStream(leading), moved = project.openStream(info);
    if (by == AlignBy::Motion) {
        Alignment found = byMotion(Motion(*fixed, leading, job), Motion(*moved, info, job), info, job);
        found.placed.offsetUs += leading.offsetUs;
        return found;
    }
    const auto onClipClock = [&](Times times) {
        std::ranges::transform(times, times.begin(), [&](qint64 time) { return leading.toClipTime(time); });
        return times;
    };
    const Times ours = onClipClock(fixed->marks()), theirs = moved->marks();
    if (ours.empty() && theirs.empty()) fail(u"Neither the %1 nor the %2 has triggers."_s.arg(leading.role, info.role));
    if (ours.empty()) return byFrameTriggers(theirs, onClipClock(fixed->frameTimes()), false, info);
    return theirs.empty() ? byFrameTriggers(ours, moved->frameTimes(), true, info)
                          : bySharedTriggers(ours, theirs, info);
}

} // namespace kinelens
