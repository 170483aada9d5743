#include "importers/events/evt_decoders.h"

#include "core/base/kernel.h"

namespace kinelens {
namespace {

constexpr std::uint16_t timeHigh = 8, trigger = 10;

/// The time's high bits, extended past their wraps. A small fall is the sensor's jitter.
template <unsigned HighBits, unsigned LowBits>
class HighTime {
public:
    std::int64_t operator()(std::int64_t high) {
        constexpr std::int64_t period = std::int64_t{1} << HighBits;
        if (last_ - high > period * 15 / 16) wraps_ += period;
        last_ = high;
        return (wraps_ + high) << LowBits;
    }

private:
    std::int64_t last_ = 0;
    std::int64_t wraps_ = 0;
};

template <typename IsTimeHigh>
void skipToFirstTime(ByteSource& source, qint64 wordSize, const IsTimeHigh& isTimeHigh) {
    while (source.left() >= wordSize) {
        const QByteArrayView words = source.takeRecords(wordSize, 1024);
        for (qsizetype at = 0; at < words.size(); at += wordSize)
            if (isTimeHigh(words.sliced(at))) {
                source.seek(source.position() - words.size() + at);
                return;
            }
    }
}

Event* addMask(Event* out, std::int64_t t, unsigned firstX, unsigned y, unsigned on, std::uint32_t mask) {
    // Four at a time, needed or not, since a loop's length that cannot be foreseen costs more.
    Event* const end = out + std::popcount(mask);
    while (out < end)
#pragma GCC unroll 4
        for (int turn = 0; turn < 4; ++turn, mask &= mask - 1)
            put(out++, t, static_cast<std::uint16_t>(firstX + std::countr_zero(mask)), y, on);
    return end;
}

/// Writes the EVT2 events that the words start with, sixteen at a time while no other word is among them. Returns how
/// many.
KINELENS_WIDE_KERNEL qsizetype putEvt2Run(const char* __restrict bytes, qsizetype count, std::int64_t base,
                                          Event* __restrict out) {
    constexpr qsizetype lanes = 16;
    const auto wordAt = [&](qsizetype index) { return qFromLittleEndian<quint32>(bytes + 4 * index); };
    const auto putAt = [&](qsizetype index) {
        const std::uint64_t word = wordAt(index);
        put(out + index, base | static_cast<std::int64_t>(word >> 22U & 63U), word >> 11U & 0x7FFU, word & 0x7FFU,
            word >> 28U);
    };
    qsizetype done = 0;
    for (; done + lanes <= count; done += lanes) {
        std::uint32_t others = 0;
#pragma GCC unroll 1
        for (qsizetype lane = 0; lane < lanes; ++lane) {
            putAt(done + lane);
            others |= static_cast<std::uint32_t>(wordAt(done + lane) >> 29U != 0) << static_cast<int>(lane);
        }
        if (others != 0) return done + std::countr_zero(others);
    }
    for (; done < count && wordAt(done) >> 29U == 0; ++done)
        putAt(done);
    return done;
}

/// The 32 bits that EVT2 and EVT2.1 share.
class Evt2Words {
public:
    explicit Evt2Words(EventRecorder& recorder) : recorder_(recorder) {}

    /// For a word that is no event.
    void take(std::uint32_t word) {
        if (word >> 28U == timeHigh) base = high_(word & 0x0FFF'FFFFU);
        if (word >> 28U == trigger)
            recorder_.add(
                Trigger{base | bits(word, 22, 6), static_cast<std::uint8_t>(bits(word, 8, 5)), bit(word, 0) != 0});
    }

    std::int64_t base = 0;

private:
    EventRecorder& recorder_;
    HighTime<28, 6> high_;
};

enum Evt3Type : std::uint8_t { MaskStart = 3, Twelve = 4, Eight = 5 };

/// What EVT3's words have set so far.
struct Evt3State {
    std::int64_t base = 0;
    /// An event's second word, with the time's low bits in its padding: x, y, the polarity and those, 16 bits each.
    std::uint64_t fields = 0;
    unsigned maskX = 0;
    unsigned maskOn = 0;

    std::int64_t time() const { return base | static_cast<std::int64_t>(fields >> 48U); }
};

/// Takes words up to a high time or a trigger. Which type comes next cannot be foreseen, so the common ones take no
/// branch: each sets its field, and an event is always written but kept only if the word was one.
KINELENS_KERNEL const char* putEvt3Run(const char* at, const char* end, Evt3State& state, Event*& events) {
    // By type: 0 sets the row, 2 is an event, and 6 sets the low time.
    static constexpr std::array<std::uint64_t, 16> fieldOf{0x7FFULL << 16U, 0, 0x1'0000'07FF, 0, 0, 0, 0xFFFULL << 48U};
    static constexpr std::array<std::uint8_t, 16> eventsOf{0, 0, 1};
    Evt3State now = state;
    Event* out = events;
    for (; at != end; at += 2) {
        const std::uint64_t word = qFromLittleEndian<quint16>(at), type = word >> 12U, field = fieldOf[type];
        if (field != 0) [[likely]] {
            now.fields = (now.fields & ~field) | ((word * 0x1'0000'0001'0001 | (word & 0x800U) << 21U) & field);
            put(out, now.time(), now.fields, 0, 0);
            out += eventsOf[type];
        } else if (type == MaskStart) {
            now.maskX = bits(word, 0, 11);
            now.maskOn = bit(word, 11);
            // Sensors send 32 pixels as three masks, which are quicker to take as one.
            if (end - at < 8 || (qFromLittleEndian<quint64>(at) & 0xF000'F000'F000'0000) != 0x5000'4000'4000'0000)
                continue;
            const auto masks = qFromLittleEndian<quint64>(at);
            out = addMask(out, now.time(), now.maskX, bits(now.fields, 16, 11), now.maskOn,
                          (masks >> 16U & 0xFFFU) | (masks >> 20U & 0xFF'F000U) | (masks >> 24U & 0xFF00'0000U));
            now.maskX += 32;
            at += 6;
        } else if (type == Twelve || type == Eight) {
            const unsigned width = type == Twelve ? 12 : 8;
            out = addMask(out, now.time(), now.maskX, bits(now.fields, 16, 11), now.maskOn, bits(word, 0, width));
            now.maskX += width;
        } else {
            break;
        }
    }
    state = now;
    events = out;
    return at;
}

} // namespace

void decodeEvt2(ByteSource& source, EventRecorder& recorder) {
    skipToFirstTime(source, 4, [](QByteArrayView word) { return littleAt<quint32>(word, 0) >> 28U == timeHigh; });
    Evt2Words words(recorder);
    decodeRecords(source, 4, 1, recorder, [&](QByteArrayView records, Event* out) {
        for (qsizetype at = 0; at < records.size(); at += 4) {
            const qsizetype count = putEvt2Run(records.data() + at, (records.size() - at) / 4, words.base, out);
            out += count;
            at += 4 * count;
            if (at < records.size()) words.take(littleAt<quint32>(records, at));
        }
        return out;
    });
}

void decodeEvt21(ByteSource& source, bool halvesSwapped, EventRecorder& recorder) {
    const qsizetype upper = halvesSwapped ? 0 : 4;
    skipToFirstTime(source, 8, [&](QByteArrayView word) { return littleAt<quint32>(word, upper) >> 28U == timeHigh; });
    Evt2Words words(recorder);
    decodeRecords(source, 8, 32, recorder, [&](QByteArrayView records, Event* out) {
        for (qsizetype at = 0; at < records.size(); at += 8)
            if (const auto word = littleAt<quint32>(records, at + upper); word >> 29U == 0)
                out = addMask(out, words.base | bits(word, 22, 6), bits(word, 11, 11), bits(word, 0, 11), bit(word, 28),
                              littleAt<quint32>(records, at + 4 - upper));
            else
                words.take(word);
        return out;
    });
}

void decodeEvt3(ByteSource& source, EventRecorder& recorder) {
    skipToFirstTime(source, 2, [](QByteArrayView word) { return bits(littleAt<quint16>(word, 0), 12, 4) == timeHigh; });
    HighTime<12, 12> high;
    Evt3State state;
    decodeRecords(source, 2, 12, recorder, [&](QByteArrayView records, Event* out) {
        for (const char* at = records.begin(); (at = putEvt3Run(at, records.end(), state, out)) != records.end();
             at += 2) {
            const auto word = qFromLittleEndian<quint16>(at);
            if (bits(word, 12, 4) == trigger)
                recorder.add(Trigger{state.time(), static_cast<std::uint8_t>(bits(word, 8, 4)), bit(word, 0) != 0});
            if (bits(word, 12, 4) != timeHigh) continue;
            const std::int64_t base = high(bits(word, 0, 12));
            if (std::exchange(state.base, base) != base) state.fields &= (1ULL << 48U) - 1;
        }
        return out;
    });
}

} // namespace kinelens
