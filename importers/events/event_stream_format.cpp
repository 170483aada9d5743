// Event Stream 2 (.es), of the types DVS and ATIS. Each event gives the time since the last.

#include "importers/events/decoding.h"
#include "importers/events/formats.h"

namespace kinelens {
namespace {

constexpr QByteArrayView magic = "Event Stream";

void decodeEventStream(ByteSource& source, EventRecorder& recorder) {
    const QByteArray head = source.takeAll(magic.size() + 4, "header").toByteArray();
    if (!head.startsWith(magic)) fail(u"It does not start as an Event Stream file does."_s);
    if (head[magic.size()] != 2) fail(u"Of Event Stream files, only version 2 can be read."_s);
    const int type = static_cast<uchar>(head.back());
    const bool atis = type == 2;
    if (type != 1 && !atis)
        fail(u"It holds %1, and no camera events."_s.arg(type == 0 ? u"generic events, which are bytes with a time"_s
                                                                   : u"events of type %1"_s.arg(type)));
    const QByteArrayView size = source.takeAll(4, "header");
    recorder.describe({littleAt<quint16>(size, 0), littleAt<quint16>(size, 2)}, {.flipY = true});

    Events events;
    std::int64_t time = 0;
    while (source.left() > 0) {
        const QByteArrayView bytes = source.take(1 << 16);
        qsizetype at = 0;
        for (events.clear(); at < bytes.size();) {
            const auto first = static_cast<uchar>(bytes[at]);
            if (first >= (atis ? 0xFC : 0xFE)) { // time passes, or with the low bits at 0, nothing does
                time += atis ? 63 * bits(first, 0, 2) : 127 * bit(first, 0);
                ++at;
                continue;
            }
            if (at + 5 > bytes.size()) break;
            time += first >> (atis ? 2U : 1U);
            if (!atis || bit(first, 0) == 0) // the others measure an exposure
                events.push_back({time, littleAt<quint16>(bytes, at + 1), littleAt<quint16>(bytes, at + 3),
                                  bit(first, atis ? 1 : 0)});
            at += 5;
        }
        recorder.add(events);
        if (at == bytes.size()) continue;
        if (source.left() == 0)
            recorder.noteCutOff(bytes.size() - at);
        else
            source.seek(source.position() - bytes.size() + at);
    }
}

Match scoreEventStream(const FileProbe& probe) {
    return matchBy(probe.suffix == u"es", probe.bytes.startsWith(magic));
}

} // namespace

Importer eventStreamImporter() {
    return eventImporter(u"event-stream"_s, u"Event Stream (.es)"_s, scoreEventStream, decodeEventStream);
}

} // namespace kinelens
