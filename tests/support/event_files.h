#pragma once

#include "core/base/random.h"
#include "core/events/event_recorder.h"
#include "core/events/event_stream.h"
#include "tests/support/skeleton_files.h"

#include <QtEndian>

namespace kinelens::testing {

inline std::shared_ptr<EventStream> eventStreamOf(Recording recording) {
    return std::dynamic_pointer_cast<EventStream>(openStream(std::move(recording)));
}

inline Events recordedEvents(Recording recording) {
    return eventStreamOf(std::move(recording))->read({}, EventStream::As::Recorded);
}

inline Recording recordingOf(const Events& events, QSize sensor, const ReadContext& context = {}) {
    EventRecorder recorder(context, sensor);
    recorder.add(events);
    return recorder.finish();
}

/// Anywhere on the sensor, up to `longestStepUs` apart.
inline Events randomEvents(std::size_t count, QSize sensor, std::uint64_t seed = 0, std::size_t longestStepUs = 40) {
    Random random{seed};
    Events events(count);
    for (std::int64_t time = 5000; Event& event : events)
        event = {time += static_cast<std::int64_t>(random.below(longestStepUs + 1)),
                 static_cast<std::uint16_t>(random.below(sensor.width())),
                 static_cast<std::uint16_t>(random.below(sensor.height())), static_cast<std::uint8_t>(random.below(2))};
    return events;
}

template <typename Word>
QByteArray littleWords(std::initializer_list<Word> words) {
    QByteArray bytes(static_cast<qsizetype>(words.size() * sizeof(Word)), 0);
    qToLittleEndian<Word>(words.begin(), std::ssize(words), bytes.data());
    return bytes;
}

template <typename Word>
QByteArray bigWords(std::initializer_list<Word> words) {
    QByteArray bytes(static_cast<qsizetype>(words.size() * sizeof(Word)), 0);
    qToBigEndian<Word>(words.begin(), std::ssize(words), bytes.data());
    return bytes;
}

/// A DVS Gesture recording: AEDAT 3.1 of a DVS128, in one packet.
inline QByteArray aedat3Of(const Events& events) {
    const auto count = static_cast<quint32>(events.size());
    QByteArray bytes = "#!AER-DAT3.1\r\n#Format: RAW\r\n#Source 1: DVS128\r\n#!END-HEADER\r\n" +
                       littleWords<quint32>({1 | 1 << 16, 8, 4, 0, count, count, count});
    for (const Event& event : events)
        bytes += littleWords<quint32>(
            {static_cast<quint32>(event.x << 17 | event.y << 2 | event.on << 1 | 1), static_cast<quint32>(event.t)});
    return bytes;
}

} // namespace kinelens::testing
