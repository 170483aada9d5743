#pragma once

#include "core/events/events.h"
#include "core/streams/fingerprint.h"
#include "core/streams/read_context.h"

namespace kinelens {

/// Takes what a decoder finds, in the file's order, and makes a recording of any length in bounded memory.
class EventRecorder {
public:
    /// Thrown by add() once the context wants no more, to stop the decoder.
    struct Enough : std::exception {};

    /// Times in a sensor's stream step back by microseconds. More than this is a clock that began again.
    static constexpr std::int64_t largestStepBackUs = 100'000;

    /// `sensor` overrides the file's size, unless it is empty.
    explicit EventRecorder(ReadContext context = {}, QSize sensor = {}, int turnDegrees = 0);

    /// Before any event, if the file gives the size or a way up. An empty size is inferred from the events.
    void describe(QSize sensor, Orientation orientation = {});
    /// Before any event, if the recording is to start earlier than its first.
    void startAt(std::int64_t time);
    void add(std::span<const Event> events);
    void add(const Trigger& trigger);
    void add(const CameraFrame& frame);
    /// All that follows is later, frames and triggers too, so reading can stop at the end of a cut.
    void promiseOrder() { inOrder_ = true; }
    void note(const QString& text);
    void noteCutOff(qint64 bytes);
    void judge(const QString& what, const QString& value) { recording_.judged[what] = value; }

    /// Throws if there was no event.
    Recording finish();

private:
    void takeRun(std::span<const Event> events);
    /// Takes them all at once, unless one needs care or starts a frame.
    bool takePlain(std::span<const Event> events);
    bool isOnSensor(int x, int y) const;
    /// One whose time leaps waits for the next, which tells a new time from a damaged one.
    void take(Event event);
    void place(Event event);
    void reach(std::int64_t time);
    void keep(std::span<const Event> events);
    void store(const std::string& name, Array rows);
    void storeRows();
    void storeTriggers();
    void describeIn(QJsonObject& details) const;
    TimeRange wanted() const;

    ReadContext context_;
    QSize sensor_;
    bool sensorWasGiven_;
    Orientation orientation_;
    Recording recording_;
    Fingerprint fingerprint_;

    Events waiting_;
    std::vector<Trigger> triggers_;
    Shape pictureShape_;
    std::vector<std::int64_t> pictureTimes_;
    std::size_t bytesInMemory_ = 0;

    bool inOrder_ = false;
    std::optional<Event> leaper_;
    std::optional<std::int64_t> startUs_; ///< Of the file, which a cut counts from.
    std::int64_t firstUs_ = 0, lastUs_ = 0, latestUs_ = 0, shiftUs_ = 0;
    std::int64_t frameUs_ = 125;
    std::vector<std::int64_t> frameRows_;
    qint64 count_ = 0, onCount_ = 0, outside_ = 0, restarts_ = 0, damagedTimes_ = 0;
    std::uint16_t largestX_ = 0, largestY_ = 0;
};

} // namespace kinelens
