#include "core/streams/waveform.h"

namespace kinelens {

std::vector<float> waveformOf(const Stream& stream, qint64 durationUs, const JobContext& job) {
    const std::unique_ptr<SoundSource> sound = stream.openSound();
    if (!sound) return {};
    std::vector<float> peaks(durationUs / waveformStepUs + 1);
    const QByteArray bytes = stream.cache().findOrMake(u"waveform 1"_s, [&] {
        constexpr qint64 samples = soundRate * waveformStepUs / 1'000'000;
        for (qint64 step = 0; step < std::ssize(peaks); ++step) {
            job.stopIfCancelled();
            for (const float value : sound->read(step * samples, samples))
                peaks[step] = std::max(peaks[step], std::abs(value));
        }
        return QByteArrayView(std::as_bytes(std::span(peaks))).toByteArray();
    });
    std::memcpy(peaks.data(), bytes.constData(), std::min<std::size_t>(bytes.size(), sizeof(float) * peaks.size()));
    return peaks;
}

} // namespace kinelens
