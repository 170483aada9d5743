// jAER's AEDAT 1 and 2: lines of text, then big-endian addresses and times.

#include "importers/events/decoding.h"
#include "importers/events/formats.h"

namespace kinelens {
namespace {

/// A DAVIS reads each pixel twice for a frame: after its reset, and after the exposure.
class FrameSamples {
public:
    FrameSamples(QSize sensor, EventRecorder& recorder) : sensor_(sensor), recorder_(recorder) {}

    void add(std::uint32_t address, std::int64_t time) {
        const int x = bits(address, 12, 10), y = bits(address, 22, 9), level = bits(address, 0, 10);
        const int reading = bits(address, 10, 2);
        if (reading > 1 || x >= sensor_.width() || y >= sensor_.height()) return; // 3 is the IMU
        if (picture_.isNull()) {
            picture_ = QImage(sensor_, QImage::Format_Grayscale8);
            picture_.fill(0);
            resets_.assign(static_cast<std::size_t>(sensor_.width()) * sensor_.height(), -1);
        }
        int& reset = resets_[y * sensor_.width() + x];
        if (reading == 0) {
            if (reset >= 0) pixels_ = 0; // the frame before was left unfinished
            reset = level;
        } else if (reset >= 0) {
            picture_.scanLine(y)[x] = static_cast<uchar>(std::clamp((std::exchange(reset, -1) - level) / 4, 0, 255));
            if (pixels_++ == 0) time_ = time;
            if (pixels_ < std::ssize(resets_)) return;
            recorder_.add(CameraFrame{time_, picture_});
            pixels_ = 0;
        }
    }

private:
    QSize sensor_;
    EventRecorder& recorder_;
    QImage picture_;
    std::vector<int> resets_;
    qsizetype pixels_ = 0;
    std::int64_t time_ = 0;
};

void decodeDvs128(ByteSource& source, qsizetype addressBytes, EventRecorder& recorder) {
    recorder.describe({128, 128}, {.flipX = true, .flipY = true});
    WrappingClock clock;
    decodeRecords(source, addressBytes + 4, 1, recorder, [&](QByteArrayView records, Event* out) {
        for (const char* at = records.begin(); at != records.end(); at += addressBytes + 4) {
            const auto address = qFromBigEndian<quint16>(at + addressBytes - 2);
            const std::int64_t time = clock(qFromBigEndian<quint32>(at + addressBytes));
            if (bit(address, 15) != 0)
                recorder.add(Trigger{.t = time});
            else
                put(out++, time, bits(address, 1, 7), bits(address, 8, 7), bit(~address, 0));
        }
        return out;
    });
}

void decodeDavis(ByteSource& source, QSize sensor, EventRecorder& recorder) {
    recorder.describe(sensor, {.flipX = true, .flipY = true});
    FrameSamples frames(sensor, recorder);
    WrappingClock clock;
    decodeRecords(source, 8, 1, recorder, [&](QByteArrayView records, Event* out) {
        for (const char* at = records.begin(); at != records.end(); at += 8) {
            const auto address = qFromBigEndian<quint32>(at);
            const std::int64_t time = clock(qFromBigEndian<quint32>(at + 4));
            if (bit(address, 31) != 0)
                frames.add(address, time);
            else if (bit(address, 10) != 0)
                recorder.add(Trigger{.t = time, .rising = bits(address, 0, 3) != 2});
            else
                put(out++, time, bits(address, 12, 10), bits(address, 22, 9), bit(address, 11));
        }
        return out;
    });
}

bool hasShortAddresses(const QByteArray& records) {
    for (qsizetype at = 0; at + 8 <= records.size(); at += 8)
        if (littleAt<quint16>(records, at) != 0) return false;
    return true;
}

void decodeAedat2(ByteSource& source, EventRecorder& recorder) {
    const QStringList header = takeHeader(source, '#');
    if (header.isEmpty()) fail(u"It does not start as an AEDAT file does."_s);
    const QString chip = header.filter(QRegularExpression(u"^AEChip:"_s)).value(0).section(u':', 1).trimmed();
    const auto names = [&](const QString& words) {
        return chip.section(u'.', -1).contains(QRegularExpression(words, QRegularExpression::CaseInsensitiveOption));
    };
    if (names(u"multi|stereo"_s)) fail(u"It mixes several cameras (%1), which cannot be told apart."_s.arg(chip));
    if (!chip.isEmpty() && !names(u"dvs|davis|tmpdiff|sbret|xplorer"_s))
        fail(u"It is from the chip %1, which is no event camera that Kinelens knows."_s.arg(inQuotes(chip)));
    if (!header.first().startsWith(u"!AER-DAT2"))
        decodeDvs128(source, 2, recorder);
    else if (chip.isEmpty() ? hasShortAddresses(source.peek(1 << 14)) : names(u"(?<!aps)(dvs|tmpdiff)128"_s))
        decodeDvs128(source, 4, recorder);
    else
        decodeDavis(source, sensorOfChip(chip), recorder);
}

Match scoreAedat2(const FileProbe& probe) {
    const bool isOld = probe.bytes.startsWith('#') && probe.bytes.left(200).contains("raw AE data file");
    return matchBy(probe.suffix == u"aedat" || probe.suffix == u"aedat2",
                   probe.bytes.startsWith("#!AER-DAT1") || probe.bytes.startsWith("#!AER-DAT2") || isOld);
}

} // namespace

Importer aedat2Importer() {
    return eventImporter(u"aedat2"_s, u"AEDAT 1 and 2"_s, scoreAedat2, decodeAedat2);
}

} // namespace kinelens
