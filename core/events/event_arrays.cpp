#include "core/events/event_arrays.h"

#include "core/events/stored_events.h"

namespace kinelens {

NamedArrays columnsOf(std::span<const Event> events) {
    const auto columnOf = [&](auto field) {
        std::vector<decltype(field(Event()))> values(events.size());
        std::ranges::transform(events, values.begin(), field);
        return Array({std::ssize(events)}, std::move(values));
    };
    NamedArrays columns;
    columns[stored::t] = columnOf([](const Event& event) { return event.t; });
    columns[stored::x] = columnOf([](const Event& event) { return event.x; });
    columns[stored::y] = columnOf([](const Event& event) { return event.y; });
    columns[stored::p] = columnOf([](const Event& event) { return static_cast<std::uint8_t>(event.on != 0); });
    return columns;
}

Array tableOf(std::span<const Trigger> triggers) {
    std::vector<std::int64_t> values;
    for (const Trigger& edge : triggers)
        values.insert(values.end(), {edge.t, edge.channel, edge.rising ? 1 : 0});
    return {{std::ssize(triggers), 3}, std::move(values)};
}

Array rowOf(const QImage& frame) {
    const QImage picture = frame.depth() == 8 ? frame : frame.convertToFormat(QImage::Format_RGB888);
    Array array = Array::filled<std::uint8_t>({1, picture.height(), picture.width(), picture.depth() / 8});
    const qsizetype line = qsizetype{picture.width()} * picture.depth() / 8;
    for (int y = 0; y < picture.height(); ++y)
        std::copy_n(picture.constScanLine(y), line, &array.values<std::uint8_t>()[y * line]);
    return array;
}

} // namespace kinelens
