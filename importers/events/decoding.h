#pragma once

// What the decoders of event files share.

#include "core/events/event_recorder.h"
#include "importers/containers/byte_source.h"
#include "importers/importer.h"

namespace kinelens {

using Decoder = std::function<void(EventRecorder& recorder)>;

Recording recordEvents(const Decoder& decode, const ReadOptions& options, const ReadContext& context);

/// For a format with one recording in each file, and nothing to judge.
Importer eventImporter(const QString& name, const QString& title, Match (*score)(const FileProbe&),
                       void (*decode)(ByteSource&, EventRecorder&));

/// Takes the lines of text that start with `sign`, without it. Data that happens to start with it stays.
QStringList takeHeader(ByteSource& source, char sign);

/// Reads the rest of the file. `decode(records, out)` writes at most `eventsPerRecord`
/// events for each, and returns their end. It may write up to four more, past that end.
template <typename Decode>
void decodeRecords(ByteSource& source, qint64 recordSize, qint64 eventsPerRecord, EventRecorder& recorder,
                   const Decode& decode) {
    constexpr qint64 recordsPerRead = 1 << 16, recordsAtOnce = 1 << 10; // so that the events stay in the cache
    Events events(recordsAtOnce * eventsPerRecord + 4);
    while (source.left() >= recordSize)
        for (QByteArrayView bytes = source.takeRecords(recordSize, recordsPerRead); !bytes.isEmpty();) {
            const QByteArrayView part = bytes.left(recordsAtOnce * recordSize);
            recorder.add(std::span<const Event>(events.data(), decode(part, events.data())));
            bytes.slice(part.size());
        }
    if (source.left() > 0) recorder.noteCutOff(source.left());
}

/// Extends a clock of 32 bits past its wraps.
class WrappingClock {
public:
    std::int64_t operator()(std::uint32_t ticks) {
        constexpr std::int64_t period = std::int64_t{1} << 32;
        const std::int64_t step = std::int64_t{ticks} - std::exchange(last_, ticks).value_or(ticks);
        // Near both ends, so that a clock that was reset is not taken for one that wrapped.
        if (step < -period * 7 / 8) wraps_ += period;
        if (step > period * 7 / 8 && wraps_ > 0) wraps_ -= period;
        return wraps_ + ticks;
    }

private:
    std::optional<std::uint32_t> last_;
    std::int64_t wraps_ = 0;
};

/// The `count` bits of a word from bit `first` up.
constexpr std::uint16_t bits(std::uint64_t word, unsigned first, unsigned count) {
    return static_cast<std::uint16_t>(word >> first & ((1U << count) - 1));
}

constexpr std::uint8_t bit(std::uint64_t word, unsigned place) {
    return static_cast<std::uint8_t>(bits(word, place, 1));
}

/// Two whole words. Assigning the fields apart, and then copying the event, stalls the processor for several times as
/// long.
inline void put(Event* out, std::int64_t t, std::uint64_t x, std::uint64_t y, std::uint64_t on) {
    using Word = std::uint64_t __attribute__((may_alias));
    reinterpret_cast<Word*>(out)[0] = t;
    reinterpret_cast<Word*>(out)[1] = x | y << 16U | on << 32U;
}

/// From a name such as DAVIS346. Empty for one that we do not know.
QSize sensorOfChip(const QString& name);

/// "640x480". Empty if it reads otherwise.
QSize sizeFrom(const QString& text);

} // namespace kinelens
