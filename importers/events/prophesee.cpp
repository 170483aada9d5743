// Prophesee's RAW and DAT: lines of text, then words in one of several encodings.

#include "importers/events/decoding.h"
#include "importers/events/evt_decoders.h"
#include "importers/events/formats.h"

namespace kinelens {
namespace {

/// The header's lines as keys and values, in lower case. The format's own, as in "EVT3;width=1280", are among them.
QMap<QString, QString> takeFields(ByteSource& source) {
    QMap<QString, QString> fields;
    for (const QString& line : takeHeader(source, '%'))
        fields[line.section(u' ', 0, 0).toLower()] = line.section(u' ', 1).trimmed().toLower();
    const QStringList format = fields.value(u"format"_s).split(u';');
    for (const QString& part : format.mid(1))
        fields[part.section(u'=', 0, 0)] = part.section(u'=', 1);
    fields[u"format"_s] = format.first();
    return fields;
}

QSize sensorOf(const QMap<QString, QString>& fields) {
    for (const QSize size :
         {QSize(fields[u"width"_s].toInt(), fields[u"height"_s].toInt()), sizeFrom(fields[u"geometry"_s])})
        if (!size.isEmpty()) return size;
    const int system = fields[u"system_id"_s].toInt();
    if (system == 21 || system == 28) return {640, 480};
    return system == 48 || system == 49 ? QSize(1280, 720) : QSize();
}

void decodeRaw(ByteSource& source, EventRecorder& recorder) {
    const QMap<QString, QString> fields = takeFields(source);
    recorder.describe(sensorOf(fields));
    const QString format = fields[u"format"_s], version = fields[u"evt"_s];
    if (format == u"evt21" || version == u"2.1")
        decodeEvt21(source, fields[u"endianness"_s] == u"legacy", recorder);
    else if (format == u"evt2" || version == u"2.0")
        decodeEvt2(source, recorder);
    else if (format == u"evt3" || version == u"3.0")
        decodeEvt3(source, recorder);
    else if (format.isEmpty() && version.isEmpty())
        fail(u"Its header does not say how its events are encoded."_s);
    else
        fail(u"It is encoded as %1. Only EVT2, EVT2.1 and EVT3 can be read."_s.arg(
            inQuotes(format.isEmpty() ? u"EVT "_s + version : format.toUpper())));
}

void decodeDat(ByteSource& source, EventRecorder& recorder) {
    recorder.describe(sensorOf(takeFields(source)));
    const QByteArrayView head = source.takeAll(2, "header");
    if ((head[0] != 0 && head[0] != 12) || head[1] != 8)
        fail(u"It holds records of type %1, and no camera events."_s.arg(
            static_cast<uint>(static_cast<uchar>(head[0]))));
    WrappingClock clock;
    decodeRecords(source, 8, 1, recorder, [&](QByteArrayView records, Event* out) {
        for (qsizetype at = 0; at < records.size(); at += 8) {
            const auto word = littleAt<quint32>(records, at + 4);
            put(out++, clock(littleAt<quint32>(records, at)), bits(word, 0, 14), bits(word, 14, 14), bit(word, 28));
        }
        return out;
    });
}

Match scoreRaw(const FileProbe& probe) {
    const bool headed = probe.bytes.startsWith("% ");
    return matchBy(headed && probe.suffix == u"raw",
                   headed && (probe.bytes.contains("% evt ") || probe.bytes.contains("% format EVT")));
}

Match scoreDat(const FileProbe& probe) {
    // One that was converted from RAW can keep its lines, so the name decides.
    const bool headed = probe.bytes.startsWith("% ");
    return probe.suffix == u"dat" ? matchByContent(true, headed && probe.bytes.contains('\x08'))
                                  : matchBy(false, probe.bytes.startsWith("% Data file containing"));
}

} // namespace

Importer rawImporter() {
    return eventImporter(u"prophesee-raw"_s, u"Prophesee RAW"_s, scoreRaw, decodeRaw);
}

Importer datImporter() {
    return eventImporter(u"prophesee-dat"_s, u"Prophesee DAT"_s, scoreDat, decodeDat);
}

} // namespace kinelens
