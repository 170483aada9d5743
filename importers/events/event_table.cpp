#include "importers/events/event_table.h"

#include "core/events/stored_events.h"

namespace kinelens {
namespace {

constexpr qsizetype rowsToJudgeBy = 5000;
constexpr std::size_t mostEventsToSort = 30'000'000;

std::uint16_t pixelOf(double value) {
    return value > -0.5 && value < longestSensorSide ? static_cast<std::uint16_t>(qRound(value)) : longestSensorSide;
}

} // namespace

Member EventTable::memberOf(const QString& name, Scan scan) {
    return {.name = name, .read = [scan = std::move(scan)](const ReadOptions& options, const ReadContext& context) {
                const auto read = [&](bool sorts) {
                    const auto decode = [&](EventRecorder& recorder) {
                        EventTable table(options, sorts, recorder);
                        scan(table);
                        table.finish();
                    };
                    return recordEvents(decode, options, context);
                };
                try {
                    return read(false);
                } catch (const OutOfOrder&) {
                    return read(true);
                }
            }};
}

void EventTable::add(NumberRows rows) {
    if (!columns_.isWhole()) {
        width_ = rows.columns;
        const qsizetype taken =
            std::min<qsizetype>(std::ssize(rows.values), rowsToJudgeBy * width_ - std::ssize(firstRows_));
        firstRows_.append_range(rows.values.first(taken));
        if (std::ssize(firstRows_) < rowsToJudgeBy * width_) return;
        settle({firstRows_, width_});
        rows.values = rows.values.subspan(taken);
    }
    convert(rows);
}

void EventTable::add(const std::vector<NumberList>& columns) {
    if (columns.empty() || std::ranges::count(columns, columns[0].rows, &NumberList::rows) != std::ssize(columns))
        fail(u"Its columns of events differ in length."_s);
    constexpr qint64 rowsAtOnce = 1 << 14;
    for (qint64 first = 0; first < columns[0].rows; first += rowsAtOnce) {
        std::vector<double> values;
        for (qint64 row = first; row < std::min(columns[0].rows, first + rowsAtOnce); ++row)
            for (const NumberList& column : columns)
                values.push_back(column.read(column.data + row * column.size));
        add({values, std::ssize(columns)});
    }
}

void EventTable::settle(NumberRows rows) {
    columns_ = options_.columns.isEmpty() ? EventColumns::fromNames(names) : EventColumns::fromText(options_.columns);
    if (!columns_.isWhole()) {
        const auto guess = EventColumns::guess(rows);
        if (!guess) fail(u"Its columns cannot be told from their values. Name them, as in t,x,y,p."_s);
        columns_ = *guess;
        recorder_.judge(u"order of columns"_s, columns_.text());
    }
    if (columns_.width() > rows.columns)
        fail(u"It has %1, too few for %2."_s.arg(counted(rows.columns, u"column"_s), columns_.text()));
    for (qsizetype row = 0; row < rows.size(); ++row)
        twoIsOn_ = twoIsOn_ || rows.at(row, columns_.p) == 2;
    if (options_.columns.isEmpty() && (timeUnit.isEmpty() || twoIsOn_))
        recorder_.judge(u"polarity"_s, twoIsOn_ ? u"2 for ON"_s : u"1 for ON"_s);
    if (!options_.timeUnit.isEmpty()) timeUnit = options_.timeUnit;
    if (timeUnit.isEmpty()) timeUnit = timeUnitIn(names.value(columns_.t));
    if (timeUnit.isEmpty()) {
        timeUnit = guessTimeUnit(rows, columns_);
        recorder_.judge(u"unit of time"_s, timeUnit);
    }
    microsecondsPerUnit_ = microsecondsIn(timeUnit);
    convert(rows);
}

void EventTable::convert(NumberRows rows) {
    for (qsizetype row = 0; row < rows.size(); ++row) {
        const double time = rows.at(row, columns_.t) * microsecondsPerUnit_, polarity = rows.at(row, columns_.p);
        const double x = rows.at(row, columns_.x), y = rows.at(row, columns_.y);
        if (rowsDone_++ > 0 && (x != pixelOf(x) || y != pixelOf(y)) &&
            std::max(pixelOf(x), pixelOf(y)) < longestSensorSide)
            recorder_.note(u"Positions between pixels are rounded."_s);
        if (std::isnan(time + x + y + polarity))
            fail(u"Event %1 lacks a value, or has one that is no number."_s.arg(rowsDone_));
        if (!(std::abs(time) < 9e15))
            fail(u"Event %1 has a time past the limit of 285 years. Give the right unit of time."_s.arg(rowsDone_));
        const double raw = rows.at(row, columns_.t), before = std::exchange(lastTime_, raw);
        if (before >= 100 && raw != std::floor(raw) && raw * 1000 >= before && raw * 100 < before)
            fail(u"The time of event %1 falls from %2 to %3. Save the table without thousands separators."_s
                     .arg(rowsDone_)
                     .arg(before)
                     .arg(raw));
        const bool one = twoIsOn_ ? polarity == 2 : polarity == 1 || polarity == 255;
        if (!one && (twoIsOn_ ? polarity != 1 : polarity != 0 && polarity != -1))
            fail(u"Event %1 has the polarity %2, where one of two values is expected. Are the columns %3?"_s
                     .arg(rowsDone_)
                     .arg(polarity)
                     .arg(columns_.text()));
        const Event event{std::llround(time) + timeOffsetUs, pixelOf(x), pixelOf(y), one != columns_.oneIsOff};
        // A sensor's own times step back by microseconds.
        if (!sorts_ && event.t < latest_ - 1000) throw OutOfOrder();
        latest_ = std::max(latest_, event.t);
        events_.push_back(event);
    }
    if (events_.size() > mostEventsToSort)
        fail(u"Its rows are not in the order of their times, and more than 30 million cannot be sorted."_s);
    if (sorts_) return;
    recorder_.add(events_);
    events_.clear();
}

void EventTable::finish() {
    if (!columns_.isWhole() && !firstRows_.empty()) settle({firstRows_, width_});
    if (!sorts_) return;
    std::ranges::stable_sort(events_, {}, &Event::t);
    recorder_.note(u"Its rows were not in the order of their times, and are sorted."_s);
    recorder_.add(events_);
}

Importer tableImporter(const QString& name, const QString& title, Match (*score)(const FileProbe&),
                       void (*scan)(const QString& path, EventTable& table)) {
    const auto list = [scan](const QString& path, const ReadOptions&) {
        return QList{EventTable::memberOf({}, std::bind_front(scan, path))};
    };
    return {.name = name, .title = title, .kind = eventsKindName, .score = score, .list = list};
}

bool looksLikeEvents(const QStringList& names, NumberRows rows) {
    if (EventColumns::fromNames(names).isWhole()) return true;
    // A header of other words is some other table's.
    return names.isEmpty() && EventColumns::guess(rows);
}

} // namespace kinelens
