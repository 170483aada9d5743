// Events as lines of text, with commas, semicolons, tabs or spaces between their fields.

#include "importers/containers/csv_rows.h"
#include "importers/events/event_table.h"
#include "importers/events/formats.h"

#include <QStringDecoder>

namespace kinelens {
namespace {

/// Walks through the rows of numbers below any title and header.
class NumberLines {
public:
    explicit NumberLines(const QByteArray& start) : rows_(start, CsvRows::Spaces::MayPart) {
        found_ = rows_.findHeader([&](const QStringList& row) { return isFirstRow(row); });
    }

    QStringList names;
    QSize sensor;

    bool found() const { return found_; }

    /// Those left in the text so far.
    NumberRows read() {
        values_.clear();
        for (bool more = std::exchange(atFirstRow_, false) || rows_.advance(); more; more = rows_.advance()) {
            if (isComment()) continue;
            rows_.requireSize(columns_);
            for (qsizetype column = 0; column < columns_; ++column)
                if (const auto number = rows_.tryNumber(column))
                    values_.push_back(*number);
                else if (const auto word = polarityAt(column))
                    values_.push_back(*word);
                else // which throws, saying what is there
                    values_.push_back(textColumns_.contains(column) ? qQNaN() : rows_.number(column));
        }
        return {values_, columns_};
    }

    /// So that a file with a bad line is still known for what it is.
    NumberRows readPastFaults() {
        std::vector<double> sound;
        for (int faults = 0; faults < 3; ++faults) {
            const bool whole = attempt([&] { read(); }).has_value();
            sound.append_range(std::span(values_).first(values_.size() / columns_ * columns_));
            if (whole) break;
        }
        values_ = std::move(sound);
        return {values_, columns_};
    }

    void continueWith(QByteArray text) { rows_.continueWith(std::move(text)); }

private:
    std::optional<double> polarityAt(qsizetype column) const {
        const qsizetype word =
            QStringList{u"false"_s, u"true"_s, u"off"_s, u"on"_s}.indexOf(rows_.text(column).toLower());
        return word < 0 ? std::nullopt : std::optional<double>(word % 2);
    }

    /// A spreadsheet's #VALUE! is none.
    bool isComment() const {
        static const QRegularExpression error(uR"(\A#(?:N/A|[A-Z/0]+[!?])\z)"_s);
        return rows_.startsWith('%') || (rows_.startsWith('#') && !error.match(rows_.text(0)).hasMatch());
    }

    bool isFirstRow(const QStringList& row) {
        static const QRegularExpression numbered(uR"(\A,?0,1,2,3\z)"_s); // as pandas heads an array
        if (numbered.match(row.join(u',')).hasMatch()) return false;
        textColumns_.clear();
        for (qsizetype column = 0; column < row.size(); ++column)
            if (!rows_.tryNumber(column) && !polarityAt(column)) textColumns_ << column;
        const qsizetype numbers = row.size() - textColumns_.size() - row.count(QString());
        if (!isComment() && row.size() >= 4 && numbers >= 3 && numbers > textColumns_.size()) {
            columns_ = row.size();
            if (names.size() < columns_) names.clear();
            columns_ = std::max(columns_, names.size());
            if (names.isEmpty() && columns_ == 4) textColumns_.clear();
            return true;
        }
        if (numbers == 2 && row.size() == 2) sensor = {row[0].toInt(), row[1].toInt()}; // as E2VID's files start
        takeNames(row);
        return false;
    }

    void takeNames(QStringList row) {
        if (const EventColumns named = EventColumns::fromNames(names); named.isWhole()) { // so this row gives units
            if (const QString unit = timeUnitIn(u' ' + row.value(named.t)); !unit.isEmpty())
                names[named.t] = u"t_"_s + unit;
            return;
        }
        // A comment need not part its words as the rows do.
        static const QRegularExpression signs(uR"(\A[#%]+|\s(?=[(\[]))"_s), gaps(uR"([\s,;]+)"_s);
        if (isComment() || row.size() == 1) row = row.join(u' ').remove(signs).split(gaps, Qt::SkipEmptyParts);
        names =
            (isComment() || rows_.texts().size() == 1) && !EventColumns::fromNames(row).isWhole() ? QStringList() : row;
    }

    CsvRows rows_;
    bool found_ = false;
    bool atFirstRow_ = true;
    qsizetype columns_ = 0;
    QList<qsizetype> textColumns_; ///< As the first row has them.
    std::vector<double> values_;
};

/// A text file as UTF-8, in parts that end with a line.
class TextParts {
public:
    explicit TextParts(const QString& path) : source_(path) {
        if (const auto encoding = QStringConverter::encodingForData(source_.peek(4))) decoder_.emplace(*encoding);
    }

    bool atEnd() const { return source_.left() == 0; }

    QByteArray next() {
        const QByteArrayView bytes = source_.take(1 << 19);
        QByteArray text = std::exchange(rest_, {});
        if (decoder_)
            text += QString(decoder_->decode(bytes)).toUtf8();
        else
            text += bytes;
        if (atEnd()) return text;
        const qsizetype end = (text.contains('\n') ? text.lastIndexOf('\n') : text.lastIndexOf('\r')) + 1;
        if (end == 0) fail(u"One of its lines is longer than 500 KB, the limit."_s);
        rest_ = text.sliced(end);
        text.truncate(end);
        return text;
    }

private:
    ByteSource source_;
    std::optional<QStringDecoder> decoder_;
    QByteArray rest_;
};

void scanText(const QString& path, EventTable& table) {
    TextParts parts(path);
    NumberLines lines(parts.next());
    if (!lines.found()) fail(u"None of its first lines holds the four numbers of an event."_s);
    table.names = lines.names;
    const auto extent = [&](const QString& axis) {
        return lines.names.filter(axis + u'@').value(0).section(u'@', 1).toInt();
    };
    table.recorder().describe(lines.sensor.expandedTo({extent(u"x"_s), extent(u"y"_s)}));
    table.add(lines.read());
    while (!parts.atEnd()) {
        lines.continueWith(parts.next());
        table.add(lines.read());
    }
}

Match scoreText(const FileProbe& probe) {
    if (!QStringList{u"txt"_s, u"csv"_s, u"tsv"_s, u"dat"_s}.contains(probe.suffix)) return Match::None;
    const auto fits = attempt([&] {
        const QByteArray head = probe.head.toUtf8();
        const qsizetype end = std::max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
        NumberLines lines(probe.bytes.size() < FileProbe::mostBytes ? head : head.left(end));
        if (EventColumns::fromNames(lines.names).isWhole()) return true;
        return lines.found() && (probe.asksForEvents || looksLikeEvents(lines.names, lines.readPastFaults()));
    });
    return matchByContent(true, fits.value_or(false));
}

} // namespace

Importer eventTextImporter() {
    return tableImporter(u"event-text"_s, u"tables of events (.txt, .csv)"_s, scoreText, scanText);
}

} // namespace kinelens
