#pragma once

#include "importers/containers/nd_array.h"
#include "importers/events/column_guess.h"
#include "importers/events/decoding.h"

namespace kinelens {

/// Numbers in memory, one after another.
struct NumberList {
    ReadNumber read;
    const char* data;
    qint64 size; ///< Of each.
    qint64 rows;
};

/// Turns a table's rows into events. What neither the file nor the user says is judged from the first rows.
class EventTable {
public:
    using Scan = std::function<void(EventTable& table)>;

    /// A member whose `scan` hands over the file's rows. It is called again if they have to be sorted.
    static Member memberOf(const QString& name, Scan scan);

    // What the file says. Set them before any row.
    QStringList names;
    QString timeUnit;
    std::int64_t timeOffsetUs = 0;

    void add(NumberRows rows);
    void add(const std::vector<NumberList>& columns);
    EventRecorder& recorder() { return recorder_; }

private:
    struct OutOfOrder : std::exception {};

    EventTable(const ReadOptions& options, bool sorts, EventRecorder& recorder)
        : options_(options), sorts_(sorts), recorder_(recorder) {}

    void settle(NumberRows rows);
    void convert(NumberRows rows);
    void finish();

    const ReadOptions& options_;
    bool sorts_;
    EventRecorder& recorder_;
    std::vector<double> firstRows_;
    qsizetype width_ = 0;
    EventColumns columns_;
    double microsecondsPerUnit_ = 0;
    bool twoIsOn_ = false;
    qint64 rowsDone_ = 0;
    double lastTime_ = 0; ///< In the table's unit.
    std::int64_t latest_ = std::numeric_limits<std::int64_t>::min() / 2;
    Events events_;
};

/// For a format with one table in each file.
Importer tableImporter(const QString& name, const QString& title, Match (*score)(const FileProbe&),
                       void (*scan)(const QString& path, EventTable& table));

/// Whether a file that starts like this holds events.
bool looksLikeEvents(const QStringList& names, NumberRows rows);

} // namespace kinelens
