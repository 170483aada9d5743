// A sheet has a row for each clip or each interval. A row without times labels its whole clip.

#include "core/files.h"
#include "core/query/clip_fields.h"
#include "importers/annotations/formats.h"
#include "importers/containers/csv_rows.h"
#include "importers/containers/workbook.h"

namespace kinelens {
namespace {

/// "Start time (s)" is start_time_s.
QString keyOf(const QString& heading) {
    static const QRegularExpression between(uR"([\W_]+)"_s, QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().split(between, Qt::SkipEmptyParts).join(u'_');
}

struct Columns {
    QStringList keys;
    qsizetype clip = -1, label = -1, start = -1, end = -1, tier = -1, person = -1, duration = -1, text = -1, note = -1;

    explicit Columns(const QStringList& header) {
        std::ranges::transform(header, std::back_inserter(keys), keyOf);
        // The earlier names win, where a sheet has several.
        const auto find = [&](const QString& names) {
            for (const QString& name : names.split(u' '))
                if (const qsizetype column = keys.indexOf(QRegularExpression(name)); column >= 0) return column;
            return qsizetype{-1};
        };
        const QString unit =
            u"(_?time(stamp)?)?(_(in_)?(s|secs?|seconds|ms|msec|milliseconds|frames?|h?h_mm_ss|m?m_ss))?"_s;
        clip =
            find(u"((clip|video)_)?file(_?(name|path))?s?|path (clip|video|recording)(s|_?(id|name|file))? id name"_s);
        label = find(
            u"(label|class|action)_?name (action_)?(labels?|class(es)?) action|activity|behaviou?r|gesture|category"_s);
        start = find(u"(t_?|time_)?(start|begin|onset|from)%1|first_frame|frame_start time(_s)?"_s.arg(unit));
        end = find(u"(t_?|time_)?(end|stop|finish|offset|to)%1|last_frame|frame_end"_s.arg(unit));
        if (end < 0 && keys.value(start).startsWith(u"time")) start = -1; // more likely a time of day
        if (start < 0) return;
        if (end < 0) duration = find(u"(duration|length)"_s + unit);
        tier = find(u"tier"_s);
        person = find(u"person"_s);
        text = find(u"text"_s);
        note = find(u"notes?|comments?"_s);
    }

    bool areEnough() const { return clip >= 0 && label >= 0; }
    /// Without what the export puts before a field that is named like one of the sheet's own columns.
    QString fieldOf(qsizetype column) const { return keys[column].mid(keys[column].startsWith(u"field_") ? 6 : 0); }
    bool isOther(qsizetype column) const {
        return !keys[column].isEmpty() &&
               !QList{clip, label, start, end, duration, tier, person, text, note}.contains(column);
    }
};

class SheetReader {
public:
    explicit SheetReader(CsvRows rows) : rows_(std::move(rows)), columns_({}) {}

    bool findHeader() {
        return rows_.findHeader([&](const QStringList& row) { return (columns_ = Columns(row)).areEnough(); });
    }

    Annotations read() {
        static const QRegularExpression start(u"(?<![a-z])(start|begin|onset)"_s),
            end(u"(?<![a-z])(end|stop|finish)"_s);
        if (columns_.end < 0 && columns_.duration < 0 && !columns_.keys.filter(start).isEmpty() &&
            !columns_.keys.filter(end).isEmpty())
            sheet_.notes << u"Its columns %1 were not read as times. If they are, name them start and end."_s.arg(
                someOf(columns_.keys.filter(start) + columns_.keys.filter(end)));
        sheet_.namesTiers = columns_.tier >= 0;
        while (rows_.advance()) {
            if (rows_.size() > columns_.keys.size()) rows_.requireSize(columns_.keys.size());
            if (rows_.text(columns_.label).isEmpty() && isFooter(rows_.text(0))) continue;
            if (rows_.text(columns_.clip).isEmpty()) rows_.reject(u"it names no clip"_s);
            AnnotatedClip& clip = sheet_.clip(rows_.text(columns_.clip).replace(u'\\', u'/'));
            if (isBlank(columns_.start) && isBlank(columns_.end))
                readLabel(clip);
            else
                clip.intervals << readInterval();
        }
        return sheet_;
    }

private:
    bool isBlank(qsizetype column) const {
        static const QRegularExpression blank(uR"((?i)\A(n/?a|nan|null|none|-)?\z)"_s);
        return rows_.text(column).contains(blank);
    }

    void readLabel(AnnotatedClip& clip) {
        const QStringList row = rows_.texts();
        if (labelRows_.value(clip.name, row) != row)
            rows_.reject(u"%1 is listed before, with other values"_s.arg(inQuotes(clip.name)));
        labelRows_.insert(clip.name, row);
        clip.label = row.value(columns_.label);
        if (const QString note = row.value(columns_.note); !note.isEmpty()) clip.attributes[u"note"_s] = note;
        for (qsizetype column = 0; column < row.size(); ++column)
            if (columns_.isOther(column) && !row[column].isEmpty() &&
                !builtInFieldNames().contains(columns_.fieldOf(column)))
                clip.attributes[columns_.fieldOf(column)] = attributeValue(row[column]);
    }

    struct Moment {
        double value;
        bool isFrame;
    };

    Moment momentIn(qsizetype column) const {
        static const QRegularExpression frameNumber(uR"(\A(?:frame ?)?(\d{1,9})(?:[.,]0+)? ?(?:f|frames?)?\z)"_s),
            namesFrame(u"(?<![a-z])f"_s), milliseconds(u"_(ms|msec|milliseconds)$"_s);
        const QString text = rows_.text(column).toLower(), key = columns_.keys[column];
        if (key.contains(u"frame") || text.contains(namesFrame)) {
            const QRegularExpressionMatch frame = frameNumber.match(text);
            if (!frame.hasMatch()) rows_.reject(u"%1 is not a frame's number"_s.arg(inQuotes(text)));
            return {frame.captured(1).toDouble(), true};
        }
        const std::optional<double> seconds =
            text.isEmpty() || secondsIn(text) ? secondsIn(text) : rows_.tryNumber(column);
        if (!seconds || !(std::abs(*seconds) < 1e9))
            rows_.reject(u"%1 under %2 is not a time such as 62.5, 1:02.5 or 1875f"_s.arg(inQuotes(text), key));
        return {*seconds / (key.contains(milliseconds) && !text.contains(u':') ? 1000 : 1), false};
    }

    Interval readInterval() const {
        Interval interval{.tier = rows_.text(columns_.tier),
                          .label = rows_.text(columns_.label),
                          .person = rows_.text(columns_.person),
                          .text = rows_.text(columns_.text),
                          .note = rows_.text(columns_.note)};
        if (columns_.start < 0) rows_.reject(u"it has an end, and the sheet has no column start"_s);
        const qsizetype last = std::max(columns_.end, columns_.duration);
        const bool isPoint = isBlank(last);
        const Moment start = momentIn(columns_.start);
        Moment end = isPoint ? start : momentIn(last);
        if (!isPoint && last == columns_.duration) end.value += start.value - (start.isFrame ? 1 : 0);
        if (start.isFrame != end.isFrame) rows_.reject(u"it starts and ends in different units"_s);
        if (end.value < start.value) rows_.reject(u"it ends before it starts"_s);
        if (start.isFrame) {
            interval.awaitedFrames = {qRound64(start.value), qRound64(end.value) + (isPoint ? 0 : 1)};
        } else {
            interval.beginUs = microsecondsOf(start.value);
            interval.endUs = microsecondsOf(end.value);
        }
        for (qsizetype column = 0; column < std::min(rows_.size(), columns_.keys.size()); ++column)
            if (const QString text = rows_.text(column); columns_.isOther(column) && !text.isEmpty())
                interval.fields[columns_.fieldOf(column)] =
                    attributeValue(text).toString() == text ? QJsonValue::fromVariant(attributeValue(text)) : text;
        return interval;
    }

    CsvRows rows_;
    Columns columns_;
    Annotations sheet_;
    QHash<QString, QStringList> labelRows_;
};

Match scoreSheet(const FileProbe& probe) {
    if (probe.suffix == u"xlsx") return probe.name.startsWith(u"~$") ? Match::None : Match::Name; // not Excel's lock
    // Lists named after a side of a split are read as that.
    static const QRegularExpression side(u"(?<![a-z])(train|test|val)"_s, QRegularExpression::CaseInsensitiveOption);
    if (!QStringList{u"csv"_s, u"tsv"_s, u"txt"_s}.contains(probe.suffix)) return Match::None;
    const auto fits = [&](const QStringList& row) {
        const Columns columns(row);
        return columns.areEnough() && (columns.start >= 0 || !probe.name.contains(side));
    };
    return attempt([&] { return CsvRows(probe.head.toUtf8()).findHeader(fits); }).value_or(false) ? Match::Name
                                                                                                  : Match::None;
}

/// Times are in the third and fourth columns.
QList<QStringList> rowsOf(std::span<const AnnotatedClip> clips) {
    const QStringList own{u"clip"_s, u"label"_s, u"start"_s, u"end"_s, u"tier"_s, u"person"_s, u"text"_s, u"note"_s};
    QStringList fields;
    for (const AnnotatedClip& clip : clips) {
        fields << clip.fields.keys();
        for (const Interval& interval : clip.intervals)
            fields << interval.fields.keys();
    }
    fields.removeDuplicates();
    QList<QStringList> rows{own + fields};
    // A field must not be taken for one of the sheet's own columns.
    for (QString& name : std::span(rows.first()).subspan(own.size()))
        if (const Columns alone({name, u"start"_s}); alone.clip == 0 || alone.label == 0 || !alone.isOther(0))
            name.prepend(u"field ");
    for (const AnnotatedClip& clip : clips) {
        const auto addRow = [&](QStringList row, const QJsonObject& values) {
            for (const QString& name : std::as_const(fields))
                row << values[name].toVariant().toString();
            rows << row;
        };
        if (!clip.label.isEmpty() || !clip.note.isEmpty() || !clip.fields.isEmpty())
            addRow({clip.name, clip.label, {}, {}, {}, {}, {}, clip.note}, clip.fields);
        for (const Interval& interval : clip.intervals)
            addRow({clip.name, interval.label, secondsText(interval.beginUs), secondsText(interval.endUs),
                    interval.tier, interval.person, interval.text, interval.note},
                   interval.fields);
    }
    return rows;
}

constexpr Holds everything{.clipLabels = true,
                           .clipRemarks = true,
                           .tiers = true,
                           .persons = true,
                           .notes = true,
                           .fields = true,
                           .points = true,
                           .texts = true};

} // namespace

Annotations readSheet(const QString& path) {
    const bool isWorkbook = readBytes(path, 2) == "PK";
    for (const QByteArray& text : isWorkbook ? readWorkbook(path) : QList{readText(path)})
        if (SheetReader reader(isWorkbook ? CsvRows(text, '\t') : CsvRows(text)); reader.findHeader())
            return reader.read();
    fail(u"Its header must name a column clip, id or file, and one label or class."_s);
}

Importer sheetImporter() {
    return annotationImporter(u"sheet"_s, u"sheets of labels (.csv, .xlsx)"_s, scoreSheet, readSheet);
}

AnnotationWriter sheetWriter() {
    return {.name = u"sheet"_s,
            .title = u"as a CSV sheet"_s,
            .suffix = u"csv"_s,
            .holds = everything,
            .write = [](auto clips, const QString& path) {
                QString text = u"\uFEFF"_s; // without it, Excel does not read UTF-8
                for (const QStringList& row : rowsOf(clips))
                    text += csvLine(row);
                writeFile(path, text.toUtf8());
            }};
}

AnnotationWriter workbookWriter() {
    return {.name = u"xlsx"_s,
            .title = u"as an Excel sheet"_s,
            .suffix = u"xlsx"_s,
            .holds = everything,
            .write = [](auto clips, const QString& path) { writeWorkbook(path, rowsOf(clips), {2, 3}); }};
}

} // namespace kinelens
