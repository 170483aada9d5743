// iniVation's AEDAT 4: a header that lists the streams in XML, then their packets, each a compressed FlatBuffer.

#include "core/events/stored_events.h"
#include "core/parallel.h"
#include "importers/events/decoding.h"
#include "importers/events/formats.h"
#include "importers/events/packet_compression.h"

#include <QXmlStreamReader>

#include <aedat4_generated.h>

namespace kinelens {
namespace {

static_assert(sizeof(Event) == sizeof(aedat4::Event) && std::endian::native == std::endian::little);

constexpr QByteArrayView magic = "#!AER-DAT4.0\r\n";

/// A stream's attributes, whatever node they are in.
using StreamInfo4 = QMap<QString, QString>;

struct Header {
    aedat4::Compression compression = aedat4::Compression_None;
    qint64 tablePosition = -1;
    QMap<int, StreamInfo4> streams;
};

template <typename Table>
const Table* rootOf(QByteArrayView bytes) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    flatbuffers::Verifier verifier(data, bytes.size(), {.max_tables = 100'000'000, .check_alignment = false});
    return verifier.VerifySizePrefixedBuffer<Table>(nullptr) ? flatbuffers::GetSizePrefixedRoot<Table>(data) : nullptr;
}

QMap<int, StreamInfo4> streamsIn(const QByteArray& text) {
    QMap<int, StreamInfo4> streams;
    QStringList nodes; // from the root: outInfo, the stream's number, info
    for (QXmlStreamReader xml(text); !xml.atEnd();) {
        xml.readNext();
        if (xml.name() == u"node" && xml.isStartElement()) nodes << xml.attributes().value("name").toString();
        if (xml.name() == u"node" && xml.isEndElement()) nodes.removeLast();
        if (xml.name() != u"attr" || !xml.isStartElement() || nodes.size() < 2) continue;
        const QString key = xml.attributes().value("key").toString();
        streams[nodes[1].toInt()][key] = xml.readElementText();
    }
    return streams;
}

Header takeHeader(ByteSource& source) {
    if (source.take(magic.size()) != magic) fail(u"It does not start as an AEDAT 4 file does."_s);
    const qint64 length = littleAt<quint32>(source.peek(4).leftJustified(4), 0);
    const auto* header = rootOf<aedat4::Header>(source.takeAll(length > 16 << 20 ? -1 : 4 + length, "header"));
    if (header == nullptr || header->streams() == nullptr || header->compression() < aedat4::Compression_MIN ||
        header->compression() > aedat4::Compression_MAX)
        fail(u"Its header is damaged."_s);
    return {header->compression(), header->table_position(), streamsIn(header->streams()->c_str())};
}

void addFrame(const aedat4::Frame& frame, EventRecorder& recorder) {
    const int channels = (frame.opencv_type() >> 3) + 1;
    const qsizetype line = qsizetype{frame.width()} * channels;
    if ((frame.opencv_type() & 7) != 0 || channels < 1 || channels == 2 || channels > 4 || frame.width() < 1 ||
        frame.height() < 1 || frame.pixels() == nullptr || frame.pixels()->size() < line * frame.height()) {
        recorder.note(u"Frames that are not grey or colour pictures of 8 bits are left out."_s);
        return;
    }
    const auto colour = channels == 3 ? QImage::Format_BGR888 : QImage::Format_RGB32;
    recorder.add(CameraFrame{frame.t(), QImage(frame.pixels()->data(), frame.width(), frame.height(), line,
                                               channels == 1 ? QImage::Format_Grayscale8 : colour)});
}

/// Returns false if it is damaged.
bool addPacket(const QString& type, QByteArrayView bytes, EventRecorder& recorder) {
    if (type == u"EVTS") {
        const auto* packet = rootOf<aedat4::EventPacket>(bytes);
        if (packet == nullptr || packet->events() == nullptr) return packet != nullptr;
        const std::uint8_t* data = packet->events()->Data();
        if (reinterpret_cast<std::uintptr_t>(data) % alignof(Event) == 0) {
            recorder.add({reinterpret_cast<const Event*>(data), packet->events()->size()});
        } else {
            Events aligned(packet->events()->size());
            std::copy_n(data, aligned.size() * sizeof(Event), reinterpret_cast<std::uint8_t*>(aligned.data()));
            recorder.add(aligned);
        }
        return true;
    }
    if (type == u"FRME") {
        const auto* frame = rootOf<aedat4::Frame>(bytes);
        if (frame != nullptr) addFrame(*frame, recorder);
        return frame != nullptr;
    }
    const auto* packet = rootOf<aedat4::TriggerPacket>(bytes);
    if (packet == nullptr || packet->triggers() == nullptr) return packet != nullptr;
    // 1 to 3 are the input's rising edge, falling edge and pulse, and 4 and 5 the generator's edges.
    for (const aedat4::Trigger* trigger : *packet->triggers())
        if (const int kind = trigger->kind(); kind >= 1 && kind <= 5)
            recorder.add(Trigger{trigger->t(), static_cast<std::uint8_t>(kind / 4), kind % 3 != 2});
    return true;
}

/// Reads the packets of some streams, and decompresses a few at a time on every core.
class PacketReader {
public:
    PacketReader(ByteSource& source, const Header& header, QMap<int, QString> types, EventRecorder& recorder)
        : source_(source), header_(header), types_(std::move(types)), recorder_(recorder) {}

    void run() {
        for (qsizetype count = readBatch(); count > 0; count = readBatch()) {
            parallelFor(count, [&](qsizetype index) {
                Packet& packet = packets_[index];
                packet.plain = attempt([&] { return packet.decompressor.apply(header_.compression, packet.bytes); });
            });
            for (const Packet& packet : std::span(packets_).first(count))
                if (!packet.plain || !addPacket(types_.value(packet.stream), *packet.plain, recorder_))
                    fail(u"Its packet at byte %1 is damaged."_s.arg(packet.position));
        }
    }

private:
    struct Packet {
        qint64 position = 0;
        int stream = 0;
        QByteArray bytes;
        Decompressor decompressor;
        Result<QByteArrayView> plain;
    };

    qsizetype readBatch() {
        qsizetype count = 0;
        for (qint64 bytes = 0; (bytes < 2 << 20 || count < 2) && count < std::ssize(packets_) && source_.left() > 0 &&
                               (header_.tablePosition < 0 || source_.position() < header_.tablePosition);) {
            const qint64 position = source_.position(), left = source_.left();
            const QByteArrayView head = source_.take(8);
            const qint64 size = head.size() < 8 ? left : littleAt<quint32>(head, 4);
            if (size > source_.left()) {
                recorder_.noteCutOff(left);
                source_.seek(position + left);
            } else if (const auto stream = littleAt<qint32>(head, 0); types_.contains(stream)) {
                if (size > largestPacket) fail(u"Its packet at byte %1 is past the limit of 256 MB."_s.arg(position));
                Packet& packet = packets_[count++];
                packet.position = position;
                packet.stream = stream;
                source_.takeInto(packet.bytes, size);
                bytes += size;
            } else {
                if (!header_.streams.contains(stream)) fail(u"It is damaged at byte %1."_s.arg(position));
                source_.seek(source_.position() + size);
            }
        }
        return count;
    }

    ByteSource& source_;
    const Header& header_;
    QMap<int, QString> types_;
    EventRecorder& recorder_;
    std::vector<Packet> packets_{64};
};

/// With the first frames and triggers that come from the same camera.
void decodeAedat4(const QString& path, int events, EventRecorder& recorder) {
    ByteSource source(path);
    const Header header = takeHeader(source);
    const StreamInfo4 own = header.streams.value(events);
    QMap<int, QString> types{{events, u"EVTS"_s}};
    for (const auto& [number, stream] : header.streams.asKeyValueRange())
        if (const QString type = stream[u"typeIdentifier"_s];
            (type == u"FRME" || type == u"TRIG") && stream[u"source"_s] == own[u"source"_s] && types.key(type, -1) < 0)
            types[number] = type;
    recorder.describe({own[u"sizeX"_s].toInt(), own[u"sizeY"_s].toInt()});
    PacketReader(source, header, types, recorder).run();
}

QList<Member> listAedat4(const QString& path, const ReadOptions& /*options*/) {
    ByteSource source(path);
    const Header header = takeHeader(source);
    QList<Member> members;
    for (const auto& [number, stream] : header.streams.asKeyValueRange())
        if (stream[u"typeIdentifier"_s] == u"EVTS")
            members << Member{.name = u"%1_%2"_s.arg(QFileInfo(path).completeBaseName()).arg(members.size() + 1),
                              .read =
                                  std::bind_front(recordEvents, Decoder(std::bind_front(decodeAedat4, path, number)))};
    if (members.isEmpty()) fail(u"None of its streams holds camera events."_s);
    if (members.size() == 1) members.first().name.clear();
    return members;
}

} // namespace

Importer aedat4Importer() {
    return {
        .name = u"aedat4"_s,
        .title = u"AEDAT 4"_s,
        .kind = eventsKindName,
        .score =
            [](const FileProbe& probe) { return matchBy(probe.suffix == u"aedat4", probe.bytes.startsWith(magic)); },
        .list = listAedat4};
}

} // namespace kinelens
