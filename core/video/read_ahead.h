#pragma once

#include "core/video/frame_source.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace kinelens {

/// Keeps the frames around the last one asked for, and decodes on a thread of its own in the direction of travel. Going
/// back means decoding from a key frame, so that is begun well before it is needed.
class ReadAhead {
public:
    ReadAhead(std::unique_ptr<FrameSource> source, qsizetype frames, qsizetype mostKept);

    /// Waits, if the frame is not there yet.
    Picture at(qsizetype frame);

private:
    /// -1 if nothing is missing.
    qsizetype mostUrgent() const;
    void keep(qsizetype frame, const Picture& picture);
    void work(const std::stop_token& stop);

    std::unique_ptr<FrameSource> source_;
    qsizetype frames_;
    qsizetype mostKept_;

    std::mutex callers_; ///< One is served at a time.
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::map<qsizetype, Picture> kept_;
    qsizetype wanted_ = -1;
    bool backwards_ = false;
    std::jthread worker_; ///< Last, so that it ends before what it uses goes.
};

} // namespace kinelens
