// cAER's AEDAT 3.1: lines of text, then packets that each hold one type of event.

#include "importers/events/decoding.h"
#include "importers/events/formats.h"

namespace kinelens {
namespace {

enum Type : std::uint8_t { Special = 0, Polarity = 1, Frame = 2, Spike = 12 };

constexpr qint64 packetHeaderSize = 28;

void addSpecial(std::uint32_t data, std::int64_t time, EventRecorder& recorder) {
    // The rising edge, falling edge and pulse of the first input are 2 to 4, and of two more 6 to 11.
    const int type = bits(data, 1, 7), code = type < 6 ? type - 2 : type - 3;
    if (type >= 2 && type <= 11 && type != 5)
        recorder.add(Trigger{.t = time, .channel = static_cast<std::uint8_t>(code / 3), .rising = code % 3 != 1});
}

void addFrame(QByteArrayView record, std::int64_t epoch, EventRecorder& recorder) {
    constexpr qsizetype firstPixel = 36;
    if (record.size() < firstPixel) return;
    const int channels = bits(littleAt<quint32>(record, 0), 1, 3);
    const int width = littleAt<quint16>(record, 20), height = littleAt<quint16>(record, 24);
    if ((channels != 1 && channels != 3) || record.size() < firstPixel + 2 * qsizetype{width} * height * channels)
        return;
    QImage picture(width, height, channels == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
    for (int y = 0; y < picture.height(); ++y)
        for (qsizetype at = 0; at < qsizetype{width} * channels; ++at) // the high byte of each
            picture.scanLine(y)[at] = record[firstPixel + 2 * (qsizetype{y} * width * channels + at) + 1];
    const std::int64_t exposure = std::int64_t{littleAt<qint32>(record, 12)} + littleAt<qint32>(record, 16);
    recorder.add(CameraFrame{epoch + exposure / 2, picture});
}

void addRecords(int type, QByteArrayView records, qint64 size, std::int64_t epoch, EventRecorder& recorder) {
    Events events;
    events.reserve(records.size() / size);
    for (qsizetype at = 0; at < records.size(); at += size) {
        const auto data = littleAt<quint32>(records, at);
        const std::int64_t time = epoch + littleAt<qint32>(records, at + 4);
        if (bit(data, 0) == 0) continue; // marked as not valid
        if (type == Polarity) events.push_back({time, bits(data, 17, 15), bits(data, 2, 15), bit(data, 1)});
        if (type == Special) addSpecial(data, time, recorder);
        if (type == Frame) addFrame(records.sliced(at, size), epoch, recorder);
    }
    recorder.add(events);
}

void decodeAedat3(ByteSource& source, EventRecorder& recorder) {
    const QStringList header = takeHeader(source, '#');
    const auto valueOf = [&](const QString& key) {
        return header.filter(QRegularExpression(key)).value(0).section(u':', 1).trimmed();
    };
    if (header.value(header.size() - 1) != u"!END-HEADER")
        fail(header.value(0) == u"!AER-DAT3.1" ? u"It is cut off within its header."_s
                                               : u"Of AEDAT 3, only 3.1 can be read."_s);
    if (const QString format = valueOf(u"^Format:"_s); !format.isEmpty() && format != u"RAW")
        fail(u"Its packets are compressed as %1, and only RAW can be read."_s.arg(inQuotes(format)));
    const QString chip = valueOf(u"^-?Source"_s);
    if (chip.contains(u"DYNAP", Qt::CaseInsensitive))
        fail(u"It holds the spikes of a neural chip, %1, and no camera events."_s.arg(chip));
    recorder.describe(sensorOfChip(chip));

    std::optional<int> camera;
    while (source.left() >= packetHeaderSize) {
        const QByteArrayView head = source.take(packetHeaderSize);
        const int type = littleAt<qint16>(head, 0), from = littleAt<qint16>(head, 2);
        const qint64 size = littleAt<qint32>(head, 4), capacity = littleAt<qint32>(head, 16);
        const std::int64_t epoch = std::int64_t{littleAt<qint32>(head, 12)} * (std::int64_t{1} << 31);
        qint64 count = littleAt<qint32>(head, 20);
        if (type < 0 || size < 8 || size > 64 << 20 || count < 0 || count > capacity)
            fail(u"It is damaged at byte %1."_s.arg(source.position() - packetHeaderSize));
        const qint64 end = source.position() + capacity * size;
        if (type == Polarity && std::exchange(camera, from).value_or(from) != from)
            fail(u"It mixes the events of several cameras."_s);
        for (; type <= Frame && count > 0 && source.left() >= size;) {
            const QByteArrayView records = source.takeRecords(size, std::min(count, (1 << 18) / size + 1));
            addRecords(type, records, size, epoch, recorder);
            count -= records.size() / size;
        }
        if (end - source.position() > source.left()) {
            recorder.noteCutOff(source.left());
            return;
        }
        source.seek(end);
    }
    if (source.left() > 0) recorder.noteCutOff(source.left());
}

Match scoreAedat3(const FileProbe& probe) {
    return matchByContent(true, probe.bytes.startsWith("#!AER-DAT3"));
}

} // namespace

Importer aedat3Importer() {
    return eventImporter(u"aedat3"_s, u"AEDAT 3.1"_s, scoreAedat3, decodeAedat3);
}

} // namespace kinelens
