#include "core/events/event_summary.h"

#include "core/base/kernel.h"

namespace kinelens {

/// Two at a time. Each lane that holds no field of that width is ignored.
KINELENS_WIDE_KERNEL EventSummary summaryOf(std::span<const Event> events) {
    using Longs = std::int64_t __attribute__((vector_size(32)));
    using Shorts = std::uint16_t __attribute__((vector_size(32)));
    static_assert(sizeof(Event) == 16 && std::endian::native == std::endian::little);
    Longs earliest = Longs{} + events[0].t, latest = earliest;
    Shorts largest{}, off{};
    for (std::size_t at = 0; at < events.size(); at += 2) {
        Longs longs;
        std::memcpy(&longs, &events[at], sizeof longs);
        const auto shorts = reinterpret_cast<Shorts>(longs);
        earliest = longs < earliest ? longs : earliest;
        latest = longs > latest ? longs : latest;
        largest = shorts > largest ? shorts : largest;
        off -= reinterpret_cast<Shorts>((shorts & 0xFF) == 0);
    }
    return {.earliest = std::min(+earliest[0], +earliest[2]),
            .latest = std::max(+latest[0], +latest[2]),
            .largestX = static_cast<std::uint16_t>(std::max(+largest[4], +largest[12])),
            .largestY = static_cast<std::uint16_t>(std::max(+largest[5], +largest[13])),
            .on = std::ssize(events) - off[6] - off[14]};
}

} // namespace kinelens
