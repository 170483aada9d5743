#include "core/files.h"
#include "importers/events/event_selection.h"
#include "importers/events/event_writers.h"
#include "importers/events/packet_compression.h"

#include <QIODevice>

namespace kinelens {
namespace {

enum StreamNumber : std::uint8_t { EventsStream, FramesStream, TriggersStream };

QString streamXml(int number, const QString& type, const QString& name, QSize sensor) {
    return uR"(<node name="%1" path="/outInfo/%1/">
<attr key="compression" type="string">LZ4</attr>
<attr key="originalModuleName" type="string">kinelens</attr>
<attr key="originalOutputName" type="string">%3</attr>
<attr key="typeIdentifier" type="string">%2</attr>
<node name="info" path="/outInfo/%1/info/">
<attr key="sizeX" type="int">%4</attr>
<attr key="sizeY" type="int">%5</attr>
<attr key="source" type="string">kinelens</attr>
</node>
</node>
)"_s.arg(QString::number(number), type, name, QString::number(sensor.width()), QString::number(sensor.height()));
}

class Writer {
public:
    Writer(QIODevice& file, QByteArray streams) : file_(file), streams_(std::move(streams)) { writeHeader(-1); }

    /// Other readers refuse a time that steps back, as a sensor's can by microseconds, so it stays where it was.
    void add(const Events& block) {
        constexpr std::size_t eventsInPacket = 10'000;
        for (std::size_t first = 0; first < block.size(); first += eventsInPacket) {
            std::vector<aedat4::Event> events;
            for (const Event& event : std::span(block).subspan(first, std::min(eventsInPacket, block.size() - first))) {
                latest_ = std::max(latest_, event.t);
                events.emplace_back(latest_, event.x, event.y, event.on != 0);
            }
            builder_.FinishSizePrefixed(aedat4::CreateEventPacketDirect(builder_, &events), "EVTS");
            writePacket(EventsStream, std::ssize(events), events.front().t(), latest_);
        }
    }

    void add(const CameraFrame& frame) {
        const bool grey = frame.picture.depth() == 8;
        const QImage picture = grey ? frame.picture : frame.picture.convertToFormat(QImage::Format_BGR888);
        std::vector<std::uint8_t> pixels;
        for (int y = 0; y < picture.height(); ++y)
            pixels.append_range(std::span(picture.constScanLine(y), picture.width() * picture.depth() / 8));
        builder_.FinishSizePrefixed(aedat4::CreateFrameDirect(builder_, frame.t, frame.t, frame.t, frame.t, frame.t,
                                                              grey ? 0 : 16, picture.width(), picture.height(), 0, 0,
                                                              &pixels),
                                    "FRME");
        writePacket(FramesStream, 1, frame.t, frame.t);
    }

    void add(const std::vector<Trigger>& triggers) {
        std::vector<flatbuffers::Offset<aedat4::Trigger>> tables;
        tables.reserve(triggers.size());
        for (const Trigger& trigger : triggers)
            tables.push_back(
                aedat4::CreateTrigger(builder_, trigger.t, (trigger.channel == 1 ? 4 : 1) + (trigger.rising ? 0 : 1)));
        builder_.FinishSizePrefixed(aedat4::CreateTriggerPacketDirect(builder_, &tables), "TRIG");
        writePacket(TriggersStream, std::ssize(triggers), triggers.front().t, triggers.back().t);
    }

    void finish() {
        const qint64 position = file_.pos();
        table_.FinishSizePrefixed(aedat4::CreatePacketTableDirect(table_, &entries_), "FTAB");
        file_.write(compressLz4(table_.GetBufferSpan()));
        file_.seek(0);
        writeHeader(position);
    }

private:
    void writeHeader(qint64 tablePosition) {
        flatbuffers::FlatBufferBuilder header;
        header.ForceDefaults(true); // so that it is as long the second time
        header.FinishSizePrefixed(
            aedat4::CreateHeaderDirect(header, aedat4::Compression_Lz4, tablePosition, streams_.constData()), "IOHE");
        file_.write(QByteArray("#!AER-DAT4.0\r\n").append(QByteArrayView(header.GetBufferSpan())));
    }

    void writePacket(int stream, qint64 count, qint64 firstUs, qint64 lastUs) {
        const QByteArray packed = compressLz4(builder_.GetBufferSpan());
        builder_.Clear();
        const aedat4::PacketHeader header(stream, static_cast<std::int32_t>(packed.size()));
        file_.write(reinterpret_cast<const char*>(&header), sizeof header);
        entries_.push_back(aedat4::CreatePacketEntry(table_, file_.pos(), &header, count, firstUs, lastUs));
        file_.write(packed);
    }

    QIODevice& file_;
    QByteArray streams_;
    flatbuffers::FlatBufferBuilder builder_;
    flatbuffers::FlatBufferBuilder table_;
    std::vector<flatbuffers::Offset<aedat4::PacketEntry>> entries_;
    std::int64_t latest_ = std::numeric_limits<std::int64_t>::min();
};

} // namespace

void writeAedat4(const Stream& stream, const WriteOptions& options, const QString& path) {
    const EventSelection selection(stream, options);
    const std::vector<Trigger> triggers = selection.triggers();
    QString streams = streamXml(EventsStream, u"EVTS"_s, u"events"_s, selection.sensor());
    if (selection.hasPictures()) streams += streamXml(FramesStream, u"FRME"_s, u"frames"_s, selection.sensor());
    if (!triggers.empty()) streams += streamXml(TriggersStream, u"TRIG"_s, u"triggers"_s, selection.sensor());
    writeFile(path, [&](QIODevice& file) {
        Writer writer(
            file, u"<dv version=\"2.0\">\n<node name=\"outInfo\" path=\"/outInfo/\">\n%1</node>\n</dv>\n"_s.arg(streams)
                      .toUtf8());
        selection.forEachBlock([&](const Events& block) { writer.add(block); });
        selection.forEachPicture([&](const CameraFrame& frame) { writer.add(frame); });
        if (!triggers.empty()) writer.add(triggers);
        writer.finish();
    });
}

} // namespace kinelens
