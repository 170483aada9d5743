#include "importers/events/decoding.h"

#include "core/events/stored_events.h"

namespace kinelens {

Recording recordEvents(const Decoder& decode, const ReadOptions& options, const ReadContext& context) {
    EventRecorder recorder(context, sizeFrom(options.sensor), options.turnDegrees);
    try {
        decode(recorder);
    } catch (const EventRecorder::Enough&) {
        return recorder.finish();
    }
    return recorder.finish();
}

Importer eventImporter(const QString& name, const QString& title, Match (*score)(const FileProbe&),
                       void (*decode)(ByteSource&, EventRecorder&)) {
    const auto list = [decode](const QString& path, const ReadOptions&) {
        return QList<Member>{{.read = [decode, path](const ReadOptions& options, const ReadContext& context) {
            ByteSource source(path);
            return recordEvents(
                [&](EventRecorder& recorder) {
                    recorder.promiseOrder();
                    decode(source, recorder);
                },
                options, context);
        }}};
    };
    return {.name = name, .title = title, .kind = eventsKindName, .score = score, .list = list};
}

QStringList takeHeader(ByteSource& source, char sign) {
    constexpr qint64 longestHeader = 16 << 20;
    const auto isText = [](char c) { return static_cast<uchar>(c) >= ' ' || c == '\t' || c == '\r'; };
    QStringList lines;
    while (source.position() < longestHeader) {
        QByteArray ahead = source.peek(256);
        if (!ahead.startsWith(sign)) break;
        if (std::ranges::all_of(ahead, isText)) ahead = source.peek(1 << 20);
        const qsizetype length = std::ranges::find_if_not(ahead, isText) - ahead.begin();
        if (length < ahead.size() && ahead[length] != '\n') break;
        // Prophesee's lines all go on with a space, and a DAVIS address can start with "#\n".
        if (sign == '%' ? !ahead.startsWith("% ") : length == 1 && ahead.mid(3, 1) == QByteArray(1, '\0')) break;
        lines << QString::fromUtf8(source.take(length + 1).sliced(1)).trimmed();
        if (lines.last() == u"end" || lines.last() == u"!END-HEADER") break;
    }
    return lines;
}

QSize sensorOfChip(const QString& name) {
    const QList<std::pair<QString, QSize>> chips{
        {u"128"_s, {128, 128}}, {u"208"_s, {208, 192}},         {u"240"_s, {240, 180}},    {u"346"_s, {346, 260}},
        {u"640"_s, {640, 480}}, {u"xplorerlite"_s, {320, 240}}, {u"xplorer"_s, {640, 480}}};
    const QString chip = name.section(u'.', -1).section(u'_', 0, 0);
    for (const auto& [part, size] : chips)
        if (chip.contains(part, Qt::CaseInsensitive)) return size;
    return {};
}

QSize sizeFrom(const QString& text) {
    static const QRegularExpression size(uR"(\A\s*(\d{1,6})\s*[xX×,]\s*(\d{1,6})\s*\z)"_s);
    const QRegularExpressionMatch found = size.match(text);
    return {found.captured(1).toInt(), found.captured(2).toInt()};
}

} // namespace kinelens
