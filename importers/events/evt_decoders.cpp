#include "importers/events/evt_decoders.h"

// Which type of word comes next cannot be foreseen, so the common ones take no branch: an event is always written, and
// kept only if the word was one.

namespace kinelens {
namespace {

constexpr unsigned timeHigh = 8, trigger = 10;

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

Event* addMask(Event* out, Event first, std::uint32_t mask) {
    for (; mask != 0; mask &= mask - 1) {
        *out = first;
        out++->x += std::countr_zero(mask);
    }
    return out;
}

/// The 32 bits that EVT2 and EVT2.1 share.
class Evt2Words {
public:
    explicit Evt2Words(EventRecorder& recorder) : recorder_(recorder) {}

    static Event eventOf(std::uint32_t word, std::int64_t base) {
        return {base | bits(word, 22, 6), bits(word, 11, 11), bits(word, 0, 11), bit(word, 28)};
    }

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

} // namespace

void decodeEvt2(ByteSource& source, EventRecorder& recorder) {
    skipToFirstTime(source, 4, [](QByteArrayView word) { return littleAt<quint32>(word, 0) >> 28U == timeHigh; });
    Evt2Words words(recorder);
    decodeRecords(source, 4, 1, recorder, [&](QByteArrayView records, Event* out) {
        std::int64_t base = words.base;
        for (qsizetype at = 0; at < records.size(); at += 4) {
            const auto word = littleAt<quint32>(records, at);
            if (word >> 29U == 0) [[likely]] {
                *out++ = Evt2Words::eventOf(word, base);
            } else {
                words.take(word);
                base = words.base;
            }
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
                out = addMask(out, Evt2Words::eventOf(word, words.base), littleAt<quint32>(records, at + 4 - upper));
            else
                words.take(word);
        return out;
    });
}

void decodeEvt3(ByteSource& source, EventRecorder& recorder) {
    constexpr unsigned row = 0, single = 2, vectorStart = 3, twelve = 4, eight = 5, timeLow = 6;
    skipToFirstTime(source, 2, [](QByteArrayView word) { return littleAt<quint16>(word, 0) >> 12U == timeHigh; });
    HighTime<12, 12> high;
    std::int64_t base = 0;
    std::uint32_t lastRow = 0, lastLow = 0;
    Event vector{}; // where the next mask starts
    decodeRecords(source, 2, 12, recorder, [&](QByteArrayView records, Event* out) {
        std::int64_t ownBase = base;
        std::uint32_t y = lastRow, low = lastLow;
        for (qsizetype at = 0; at < records.size(); at += 2) {
            const std::uint32_t word = littleAt<quint16>(records, at), type = word >> 12U;
            const std::uint32_t isRow = type == row ? ~0U : 0, isLow = type == timeLow ? ~0U : 0;
            y ^= (y ^ word) & isRow;
            low ^= (low ^ word) & isLow;
            *out = {ownBase | bits(low, 0, 12), bits(word, 0, 11), bits(y, 0, 11), bit(word, 11)};
            out += type == single ? 1 : 0;
            if (bit(1U << row | 1U << single | 1U << timeLow, type) != 0) [[likely]]
                continue;

            if (type == twelve || type == eight) {
                const unsigned width = type == twelve ? 12 : 8;
                out = addMask(out, {out->t, vector.x, out->y, vector.on}, bits(word, 0, width));
                vector.x += width;
            } else if (type == vectorStart) {
                vector = *out;
            } else if (type == timeHigh) {
                const std::int64_t next = high(bits(word, 0, 12));
                if (std::exchange(ownBase, next) != next) low = 0;
            } else if (type == trigger) {
                recorder.add(Trigger{out->t, static_cast<std::uint8_t>(bits(word, 8, 4)), bit(word, 0) != 0});
            }
        }
        base = ownBase;
        lastRow = y;
        lastLow = low;
        return out;
    });
}

} // namespace kinelens
