#pragma once

#include "core/result.h"
#include "core/text.h"

#include <array>
#include <memory>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

namespace kinelens::ffmpeg {

template <typename T, void (*Release)(T**)>
struct Releaser {
    void operator()(T* owned) const { Release(&owned); }
};

using Frame = std::unique_ptr<AVFrame, Releaser<AVFrame, av_frame_free>>;
using Packet = std::unique_ptr<AVPacket, Releaser<AVPacket, av_packet_free>>;
using Coder = std::unique_ptr<AVCodecContext, Releaser<AVCodecContext, avcodec_free_context>>;
using Input = std::unique_ptr<AVFormatContext, Releaser<AVFormatContext, avformat_close_input>>;

/// Throws "WHAT: FFmpeg's cause." if the status is an error.
inline int check(int status, const QString& what) {
    if (status >= 0) return status;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_strerror(status, cause.data(), cause.size());
    fail(u"%1: %2."_s.arg(what, QString::fromUtf8(cause.data())));
}

} // namespace kinelens::ffmpeg
