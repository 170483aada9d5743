// iniVation's AEDAT 4: a header that lists the streams in XML, then their packets, each a compressed FlatBuffer.

#include "core/events/stored_events.h"
#include "core/parallel.h"
#include "importers/events/decoding.h"
#include "importers/events/formats.h"
#include "importers/events/packet_compression.h"

#include <QXmlStreamReader>

#include <aedat4_generated.h>

#include <future>

namespace kinelens {
namespace {

static_assert(sizeof(Event) == sizeof(aedat4::Event) && std::endian::native == std::endian::little);

constexpr QByteArrayView magic = "#!AER-DAT4.0\r\n";

/// A stream's attributes, whatever node they are in.
using Attributes = QMap<QString, QString>;

struct Header {
    aedat4::Compression compression = aedat4::Compression_None;
    qint64 tablePosition = -1;
    QMap<int, Attributes> streams;
};

template <typename Table>
const Table* rootOf(QByteArrayView bytes) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    flatbuffers::Verifier verifier(data, bytes.size(), {.max_tables = 100'000'000, .check_alignment = false});
    return verifier.VerifySizePrefixedBuffer<Table>(nullptr) ? flatbuffers::GetSizePrefixedRoot<Table>(data) : nullptr;
}

QMap<int, Attributes> streamsIn(const QByteArray& text) {
    QMap<int, Attributes> streams;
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
        if (const auto kind = static_cast<std::uint8_t>(trigger->kind()); kind >= 1 && kind <= 5)
            recorder.add(Trigger{trigger->t(), static_cast<std::uint8_t>(kind / 4), kind % 3 != 2});
    return true;
}

/// A run of whole packets, which one thread unpacks.
struct Batch {
    struct Packet {
        qint64 position;
        QString type;
        QByteArrayView packed;
        qsizetype start = 0; ///< In the decompressor's memory.
        qsizetype size = 0;
    };

    QByteArray bytes;
    std::vector<Packet> packets;
    Decompressor decompressor;
    std::future<void> unpacked; ///< Last, so that the thread ends before the rest goes.
};

[[noreturn]] void failAt(qint64 position) {
    fail(u"Its packet at byte %1 is damaged, or past the limit of 256 MB."_s.arg(position));
}

/// Reads the packets of some streams. Later ones are unpacked on other cores meanwhile.
class PacketReader {
public:
    PacketReader(ByteSource& source, const Header& header, QMap<int, QString> types, EventRecorder& recorder)
        : source_(source), header_(header), types_(std::move(types)), recorder_(recorder),
          end_(source.position() + source.left()),
          batchBytes_(std::clamp<qint64>(source.left() / 32, 1 << 17, 1 << 20)) {
        if (header.tablePosition >= source.position()) end_ = std::min(end_, header.tablePosition);
    }

    void run() {
        std::vector<Batch> batches(std::min(threadCount(), 8) + 1);
        for (Batch& batch : batches)
            start(batch);
        for (std::size_t turn = 0; batches[turn].unpacked.valid(); turn = (turn + 1) % batches.size()) {
            Batch& batch = batches[turn];
            batch.unpacked.get();
            for (const Batch::Packet& packet : batch.packets)
                if (!addPacket(packet.type, batch.decompressor.plain().sliced(packet.start, packet.size), recorder_))
                    failAt(packet.position);
            start(batch);
        }
    }

private:
    void start(Batch& batch) {
        if (source_.position() >= end_) return;
        read(batch);
        batch.unpacked = std::async(std::launch::async, [&batch, compression = header_.compression] {
            batch.decompressor.clear();
            for (Batch::Packet& packet : batch.packets) {
                const auto start = attempt([&] { return batch.decompressor.add(compression, packet.packed); });
                if (!start) failAt(packet.position);
                packet.start = *start;
                packet.size = batch.decompressor.plain().size() - *start;
            }
        });
    }

    void read(Batch& batch) {
        const qint64 first = source_.position();
        const qint64 firstSize = 8 + qint64{littleAt<quint32>(source_.peek(8).leftJustified(8), 4)};
        batch.packets.clear();
        if (firstSize > end_ - first) {
            recorder_.noteCutOff(end_ - first);
            source_.seek(end_);
            return;
        }
        if (firstSize > largestPacket) failAt(first);
        source_.takeInto(batch.bytes, std::min(end_ - first, std::max(firstSize, batchBytes_)));
        qsizetype at = 0;
        while (at + 8 <= batch.bytes.size()) {
            const auto stream = littleAt<qint32>(batch.bytes, at);
            const qsizetype size = littleAt<quint32>(batch.bytes, at + 4);
            if (at + 8 + size > batch.bytes.size()) break;
            if (!header_.streams.contains(stream)) failAt(first + at);
            if (types_.contains(stream))
                batch.packets.push_back(
                    {first + at, types_.value(stream), QByteArrayView(batch.bytes).sliced(at + 8, size)});
            at += 8 + size;
        }
        source_.seek(first + at);
    }

    ByteSource& source_;
    const Header& header_;
    QMap<int, QString> types_;
    EventRecorder& recorder_;
    qint64 end_;
    qint64 batchBytes_;
};

/// With the first frames and triggers that come from the same camera.
void decodeAedat4(const QString& path, int events, EventRecorder& recorder) {
    ByteSource source(path);
    const Header header = takeHeader(source);
    const Attributes own = header.streams.value(events);
    QMap<int, QString> types{{events, u"EVTS"_s}};
    for (const auto& [number, stream] : header.streams.asKeyValueRange())
        if (const QString type = stream[u"typeIdentifier"_s];
            (type == u"FRME" || type == u"TRIG") && stream[u"source"_s] == own[u"source"_s] && types.key(type, -1) < 0)
            types[number] = type;
    recorder.describe({own[u"sizeX"_s].toInt(), own[u"sizeY"_s].toInt()});
    if (types.size() == 1) recorder.promiseOrder();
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
