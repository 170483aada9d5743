#include "core/video/read_ahead.h"

#include "core/result.h"

namespace kinelens {

ReadAhead::ReadAhead(std::unique_ptr<FrameSource> source, qsizetype frames, qsizetype mostKept)
    : source_(std::move(source)), frames_(frames), mostKept_(mostKept),
      worker_([this](const std::stop_token& stop) { work(stop); }) {}

Picture ReadAhead::at(qsizetype frame) {
    const std::scoped_lock turn(callers_);
    std::unique_lock lock(mutex_);
    if (frame != wanted_) backwards_ = frame < wanted_ && wanted_ - frame < mostKept_;
    wanted_ = frame;
    changed_.notify_all();
    changed_.wait(lock, [&] { return kept_.contains(frame); });
    return kept_.at(frame);
}

qsizetype ReadAhead::mostUrgent() const {
    if (wanted_ < 0) return -1;
    const qsizetype reach = backwards_ ? 3 * mostKept_ / 8 : std::min<qsizetype>(8, mostKept_ / 4);
    for (qsizetype distance = 0; distance <= reach; ++distance) {
        const qsizetype frame = wanted_ + (backwards_ ? -distance : distance);
        if (frame >= 0 && frame < frames_ && !kept_.contains(frame)) return frame;
    }
    return -1;
}

void ReadAhead::keep(qsizetype frame, const Picture& picture) {
    kept_[frame] = picture;
    // More is kept behind than ahead, since what is behind costs more to get.
    const qsizetype centre = wanted_ - mostKept_ / 4 + 1;
    while (std::ssize(kept_) > mostKept_)
        kept_.erase(centre - kept_.begin()->first > kept_.rbegin()->first - centre ? kept_.begin()
                                                                                   : std::prev(kept_.end()));
    changed_.notify_all();
}

void ReadAhead::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return mostUrgent() >= 0; }) && !stop.stop_requested()) {
        const qsizetype goal = mostUrgent();
        lock.unlock();
        const Result<Picture> picture = attempt([&] {
            return source_->at(goal, [&](qsizetype frame, const Picture& passed) {
                const std::scoped_lock inner(mutex_);
                keep(frame, passed);
                const bool wantedIsElsewhere = !kept_.contains(wanted_) && (wanted_ < frame || wanted_ > goal);
                if (stop.stop_requested() || wantedIsElsewhere) throw Cancelled();
            });
        });
        lock.lock();
        if (picture)
            keep(goal, *picture);
        else if (!picture.error().cancelled)
            keep(goal, [message = picture.error().message](QSize, QImage::Format) -> QImage { fail(message); });
    }
}

} // namespace kinelens
