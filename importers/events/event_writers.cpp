#include "importers/events/event_writers.h"

#include "core/events/event_arrays.h"
#include "core/events/event_pictures.h"
#include "core/files.h"
#include "core/store/growing_arrays.h"
#include "importers/containers/nd_array.h"
#include "importers/events/event_selection.h"

#include <charconv>

namespace kinelens {

void writeEventCsv(const Stream& stream, const WriteOptions& options, const QString& path) {
    const EventSelection selection(stream, options);
    writeFile(path, [&](QIODevice& file) {
        file.write("t,x,y,p\n");
        QByteArray text;
        selection.forEachBlock([&](const Events& block) {
            constexpr qsizetype longestLine = 36;
            text.resize(longestLine * std::ssize(block));
            char* end = text.data();
            for (const Event& event : block) {
                for (const std::int64_t value : {event.t, std::int64_t{event.x}, std::int64_t{event.y}}) {
                    end = std::to_chars(end, end + 20, value).ptr;
                    *end++ = ',';
                }
                *end++ = static_cast<char>('0' + event.on);
                *end++ = '\n';
            }
            file.write(text.constData(), end - text.constData());
        });
    });
}

void writeEventNpy(const Stream& stream, const WriteOptions& options, const QString& path) {
    const EventSelection selection(stream, options);
    writeFile(path, [&](QIODevice& file) {
        // Its length does not depend on the count, which is known only at the end.
        const auto header = [](qint64 count) { return npyHeader("<i8", {count, 4}); };
        file.write(header(0));
        qint64 count = 0;
        std::vector<qint64_le> values;
        selection.forEachBlock([&](const Events& block) {
            values.clear();
            for (const Event& event : block)
                values.insert(values.end(),
                              {qint64_le(event.t), qint64_le(event.x), qint64_le(event.y), qint64_le(event.on)});
            file.write(reinterpret_cast<const char*>(values.data()), 8 * std::ssize(values));
            count += std::ssize(block);
        });
        file.seek(0);
        file.write(header(count));
    });
}

void writeEventHdf5(const Stream& stream, const WriteOptions& options, const QString& path) {
    const EventSelection selection(stream, options);
    GrowingArrays file(QFileInfo(path).path(), u"events"_s);
    selection.forEachBlock([&](const Events& events) {
        for (const auto& [name, column] : columnsOf(events))
            file.append(name, column);
    });
    file.append("tick_us", Array::filled<std::int64_t>({1}, 1));
    file.append("sensor_size",
                Array({2}, std::vector<std::int64_t>{selection.sensor().width(), selection.sensor().height()}));
    if (const auto triggers = selection.triggers(); !triggers.empty()) file.append(stored::triggers, tableOf(triggers));
    selection.forEachPicture([&](const CameraFrame& frame) {
        file.append(stored::pictures, rowOf(frame.picture));
        file.append(stored::pictureTimes, Array({1}, std::vector{frame.t}));
    });
    file.keepAs(path);
}

void writeEventPicture(const Stream& stream, const WriteOptions& options, const QString& path) {
    WriteOptions upright = options;
    upright.upright = true;
    const EventSelection selection(stream, upright);
    CountPicture counts({.sensor = selection.sensor()});
    selection.forEachBlock([&](const Events& block) { counts.add(block); });
    writeFile(path, [&](QIODevice& file) { counts.paint({}, counts.fullCount()).save(&file, "PNG"); });
}

} // namespace kinelens
