// N-MNIST and N-Caltech101: no header, and five bytes an event.

#include "importers/events/decoding.h"
#include "importers/events/formats.h"

namespace kinelens {
namespace {

constexpr int overflowRow = 240;

Event eventAt(const char* record) {
    const auto word = qFromBigEndian<quint32>(record + 1);
    return {word & 0x7F'FFFFU, static_cast<uchar>(record[0]), bits(word, 24, 8), bit(word, 23)};
}

void decodeNmnist(ByteSource& source, EventRecorder& recorder) {
    std::int64_t overflow = 0;
    decodeRecords(source, 5, 1, recorder, [&](QByteArrayView records, Event* out) {
        for (const char* record = records.begin(); record != records.end(); record += 5) {
            *out = eventAt(record);
            if (out->y == overflowRow)
                overflow += 8192;
            else
                out++->t += overflow;
        }
        return out;
    });
}

/// Any program's files end in .bin, so their times have to run forwards.
Match scoreNmnist(const FileProbe& probe) {
    if (probe.suffix != u"bin" && probe.suffix != u"bs2") return Match::None;
    std::int64_t latest = 0;
    for (qsizetype at = 0; at + 5 <= probe.bytes.size(); at += 5) {
        const Event event = eventAt(probe.bytes.constData() + at);
        if (event.y != overflowRow && event.t < latest - 100) return matchBy(probe.suffix == u"bs2", false);
        latest = event.y == overflowRow ? 0 : std::max(latest, event.t);
    }
    return matchBy(probe.suffix == u"bs2", latest > 0 && probe.bytes.first(5) != probe.bytes.mid(5, 5));
}

} // namespace

Importer nmnistImporter() {
    return eventImporter(u"nmnist"_s, u"N-MNIST and N-Caltech101 (.bin)"_s, scoreNmnist, decodeNmnist);
}

} // namespace kinelens
