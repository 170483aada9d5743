#include "importers/events/ecf.h"

#include "importers/events/decoding.h"

namespace kinelens {
namespace {

class Chunk {
public:
    explicit Chunk(QByteArrayView bytes) : bytes_(bytes) {}

    template <typename Number>
    Number take() {
        require(std::cmp_greater_equal(bytes_.size(), sizeof(Number)));
        const auto value = littleAt<Number>(bytes_, 0);
        bytes_.slice(sizeof(Number));
        return value;
    }

    /// The start of `left`, which moves on. A length with all of its bits set says that the true one follows.
    std::span<Event> takeRun(std::span<Event>& left, unsigned word, unsigned lengthBits) {
        std::size_t length = bits(word, 0, lengthBits);
        if (length == (1U << lengthBits) - 1) length = take<quint16>();
        require(length <= left.size());
        return std::exchange(left, left.subspan(length)).first(length);
    }

    /// Four values of one and a half times the width of half a word, in three words.
    template <typename Word, typename Set>
    void takePacked(std::span<Event> events, const Set& set) {
        constexpr unsigned quarter = 2 * sizeof(Word);
        const auto low = [](std::uint32_t word, unsigned quarters) { return word & ((1U << quarters * quarter) - 1); };
        for (std::size_t first = 0; first < events.size(); first += 4) {
            const std::uint32_t a{take<Word>()}, b{take<Word>()}, c{take<Word>()};
            const std::array values{a >> quarter, low(a, 1) | b >> 2 * quarter << quarter,
                                    low(b, 2) | c >> 3 * quarter << 2 * quarter, low(c, 3)};
            for (std::size_t index = 0; index < 4 && first + index < events.size(); ++index)
                set(events[first + index], values.at(index));
        }
    }

    static void require(bool condition) {
        if (!condition) fail(u"A chunk of its events is damaged."_s);
    }

private:
    QByteArrayView bytes_;
};

void takeTimes(Chunk& chunk, std::span<Event> left) {
    auto time = chunk.take<quint64>();
    for (unsigned shift = 0; !left.empty();) {
        const auto byte = chunk.take<quint8>();
        if (byte >> 4U == 15) { // four more bits of a long step
            Chunk::require(shift < 64);
            time += std::uint64_t{bits(byte, 0, 4)} << std::exchange(shift, shift + 4);
            continue;
        }
        shift = 0;
        time += byte >> 4U;
        for (Event& event : chunk.takeRun(left, byte, 4))
            event.t = static_cast<std::int64_t>(time);
    }
}

/// Each word is a pixel, and a mask of the five after it.
void takeMaskedColumns(Chunk& chunk, std::span<Event> events) {
    for (auto event = events.begin(); event != events.end();) {
        const auto word = chunk.take<quint16>();
        for (unsigned step = 0; step <= 5 && event != events.end(); ++step)
            if (step == 0 || bit(word, 5 - step) != 0) event++->x = bits(word, 5, 11) + step;
    }
    for (std::span left = events; !left.empty();) {
        const auto byte = chunk.take<quint8>();
        for (Event& event : chunk.takeRun(left, byte, 7))
            event.on = bit(byte, 7);
    }
}

} // namespace

Events decodeEcf(QByteArrayView bytes, std::size_t most) {
    Chunk chunk(bytes);
    const auto head = chunk.take<quint32>();
    Chunk::require(head >> 2U <= most);
    Events events(head >> 2U);
    takeTimes(chunk, events);
    const auto setColumn = [](Event& event, std::uint32_t value) {
        event.x = bits(value, 1, 11);
        event.on = bit(value, 0);
    };
    if (bit(head, 1) != 0) {
        chunk.takePacked<quint32>(events, [&](Event& event, std::uint32_t value) {
            event.y = bits(value, 12, 12);
            setColumn(event, value);
        });
        return events;
    }
    for (std::span left(events); !left.empty();) {
        const auto word = chunk.take<quint16>();
        for (Event& event : chunk.takeRun(left, word, 5))
            event.y = bits(word, 5, 11);
    }
    if (bit(head, 0) != 0)
        chunk.takePacked<quint16>(events, setColumn);
    else
        takeMaskedColumns(chunk, events);
    return events;
}

} // namespace kinelens
