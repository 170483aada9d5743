#include "core/events/event_recorder.h"

#include "core/events/event_arrays.h"
#include "core/events/event_summary.h"
#include "core/events/stored_events.h"
#include "core/store/growing_arrays.h"

namespace kinelens {
namespace {

constexpr std::size_t rowsAtOnce = 1U << 17U;
constexpr std::size_t mostBytesInMemory = std::size_t{24} << 20U;

// A frame is 125 us times a power of two: the usual length, shorter where that gives too few to step through, and
// longer past 18 hours.
constexpr std::int64_t usualFrameUs = 32'000;
constexpr std::int64_t mostShortFrames = 128;
constexpr std::int64_t mostFrames = std::int64_t{1} << 21;
constexpr std::int64_t longestLeapUs = 1'000'000;
constexpr std::int64_t furthestTimeUs = std::int64_t{1} << 53; // JSON keeps no more exactly

/// The smallest common sensor that holds the pixel.
QSize sensorHolding(int x, int y) {
    for (const QSize size : {QSize(34, 34),
                             {64, 64},
                             {128, 128},
                             {240, 180},
                             {304, 240},
                             {320, 240},
                             {346, 260},
                             {480, 360},
                             {640, 480},
                             {1280, 720},
                             {1280, 800},
                             {1280, 960}})
        if (x < size.width() && y < size.height()) return size;
    return {x + 1, y + 1};
}

template <typename T>
Array column(std::vector<T> values) {
    const auto rows = std::ssize(values);
    return {{rows}, std::move(values)};
}

} // namespace

EventRecorder::EventRecorder(ReadContext context, QSize sensor, int turnDegrees)
    : context_(std::move(context)), sensor_(sensor), sensorWasGiven_(!sensor.isEmpty()),
      orientation_{.turnDegrees = turnDegrees}, recording_{.kind = eventsKindName} {}

void EventRecorder::describe(QSize sensor, Orientation orientation) {
    if (std::max(sensor.width(), sensor.height()) > longestSensorSide)
        fail(u"Its sensor of %1 x %2 is past the limit of %3 pixels a side."_s.arg(sensor.width())
                 .arg(sensor.height())
                 .arg(longestSensorSide));
    if (!sensorWasGiven_) sensor_ = sensor;
    orientation.turnDegrees = orientation_.turnDegrees;
    orientation_ = orientation;
}

void EventRecorder::note(const QString& text) {
    if (!recording_.notes.contains(text)) recording_.notes << text;
}

void EventRecorder::noteCutOff(qint64 bytes) {
    note(u"It is cut off, and the last %1 could not be used."_s.arg(counted(bytes, u"byte"_s)));
}

TimeRange EventRecorder::wanted() const {
    const auto recorded = [&](qint64 time) {
        return startUs_.value_or(0) + std::clamp<qint64>(time, -furthestTimeUs, furthestTimeUs);
    };
    return {.begin = recorded(context_.cut.begin), .end = recorded(context_.cut.end)};
}

void EventRecorder::add(std::span<const Event> events) {
    if (context_.onRows) context_.onRows(std::ssize(events));
    while (!events.empty()) {
        constexpr std::size_t runLength = 512;
        const std::span run = events.first(std::min(runLength, events.size()));
        takeRun(run);
        events = events.subspan(run.size());
        if (waiting_.size() >= rowsAtOnce) storeRows();
        if (count_ >= context_.mostRows) throw Enough();
    }
}

void EventRecorder::takeRun(std::span<const Event> events) {
    if (events.size() <= 8 || shiftUs_ != 0 || !startUs_) {
        for (const Event& event : events)
            take(event);
    } else if (events.size() % 2 != 0 || !takePlain(events)) {
        const std::size_t first = events.size() % 2 != 0 ? events.size() - 1 : events.size() / 4 * 2;
        takeRun(events.first(first));
        takeRun(events.subspan(first));
    }
}

bool EventRecorder::takePlain(std::span<const Event> events) {
    const qint64 end = std::min<qint64>(firstUs_ + std::ssize(frameRows_) * frameUs_, wanted().end);
    if (count_ > 0 && events.back().t >= end && events.back().t < wanted().end) return false;
    const EventSummary summary = summaryOf(events);
    const std::int64_t latest = std::max(latestUs_, summary.latest);
    if (leaper_ || latest > latestUs_ + longestLeapUs || summary.earliest < latest - largestStepBackUs) return false;
    if (latest < wanted().begin || (summary.earliest >= wanted().end && !inOrder_)) {
        latestUs_ = latest;
        return true;
    }
    if (count_ == 0 || latest >= end || summary.earliest < wanted().begin ||
        !isOnSensor(summary.largestX, summary.largestY))
        return false;
    latestUs_ = latest;
    largestX_ = std::max(largestX_, summary.largestX);
    largestY_ = std::max(largestY_, summary.largestY);
    onCount_ += summary.on;
    keep(events);
    return true;
}

bool EventRecorder::isOnSensor(int x, int y) const {
    const QSize bounds = sensor_.isEmpty() ? QSize(longestSensorSide, longestSensorSide) : orientation_.stored(sensor_);
    return x < bounds.width() && y < bounds.height();
}

void EventRecorder::take(Event event) {
    if (!isOnSensor(event.x, event.y)) {
        ++outside_;
        return;
    }
    if (event.t <= -furthestTimeUs || event.t >= furthestTimeUs - shiftUs_)
        fail(u"It has a time of %1 microseconds, which is past the limit of 285 years."_s.arg(event.t));
    if (!startUs_) startUs_ = latestUs_ = event.t;
    const auto leaps = [&] {
        return event.t + shiftUs_ < latestUs_ - largestStepBackUs || event.t + shiftUs_ > latestUs_ + longestLeapUs;
    };
    if (std::optional<Event> held = std::exchange(leaper_, {})) {
        if (!leaps()) {
            held->t = latestUs_ - shiftUs_;
            ++damagedTimes_;
        }
        place(*held);
    }
    if (leaps())
        leaper_ = event;
    else
        place(event);
}

void EventRecorder::place(Event event) {
    event.t += shiftUs_;
    if (event.t < latestUs_ - largestStepBackUs) {
        shiftUs_ += latestUs_ - event.t;
        event.t = latestUs_;
        ++restarts_;
    }
    latestUs_ = std::max(latestUs_, event.t);
    if (inOrder_ && event.t >= wanted().end + largestStepBackUs) throw Enough();
    if (event.t < wanted().begin || event.t >= wanted().end) return;
    if (frameRows_.empty()) startAt(event.t);
    reach(event.t);
    largestX_ = std::max(largestX_, event.x);
    largestY_ = std::max(largestY_, event.y);
    onCount_ += event.on != 0 ? 1 : 0;
    keep({&event, 1});
}

void EventRecorder::startAt(std::int64_t time) {
    if (!startUs_) startUs_ = latestUs_ = time;
    firstUs_ = time;
    frameRows_ = {0};
}

void EventRecorder::reach(std::int64_t time) {
    if (time < firstUs_ + std::ssize(frameRows_) * frameUs_) return;
    while ((time - firstUs_) / frameUs_ >= (frameUs_ < usualFrameUs ? mostShortFrames : mostFrames)) {
        for (std::size_t frame = 0; frame < frameRows_.size(); frame += 2)
            frameRows_[frame / 2] = frameRows_[frame];
        frameRows_.resize((frameRows_.size() + 1) / 2);
        frameUs_ *= 2;
    }
    frameRows_.resize((time - firstUs_) / frameUs_ + 1, count_);
}

void EventRecorder::keep(std::span<const Event> events) {
    count_ += std::ssize(events);
    lastUs_ = events.back().t;
    if (!context_.factsOnly) waiting_.append_range(events);
}

void EventRecorder::add(const Trigger& trigger) {
    constexpr std::size_t mostTriggers = 10'000'000;
    if (triggers_.size() == mostTriggers) fail(u"It has more than 10 million triggers, the limit."_s);
    if (trigger.t > -furthestTimeUs && trigger.t < furthestTimeUs) triggers_.emplace_back(trigger).t += shiftUs_;
}

void EventRecorder::add(const CameraFrame& frame) {
    if (frame.picture.isNull() || frame.t <= -furthestTimeUs || frame.t >= furthestTimeUs) return;
    const std::int64_t time = frame.t + shiftUs_;
    if (startUs_ ? time < wanted().begin || time >= wanted().end : context_.cut.begin > 0) return;
    Array picture = rowOf(frame.picture);
    if (pictureTimes_.empty()) pictureShape_ = picture.shape();
    if (picture.shape() != pictureShape_) {
        note(u"Frames of another size than the first are left out."_s);
        return;
    }
    pictureTimes_.push_back(time);
    store(stored::pictures, std::move(picture));
}

void EventRecorder::store(const std::string& name, Array rows) {
    if (context_.factsOnly) return;
    fingerprint_.add(name, rows);
    bytesInMemory_ += rows.bytes().size();
    if (!recording_.onDisk && bytesInMemory_ > mostBytesInMemory) {
        recording_.onDisk = std::make_shared<GrowingArrays>(context_.scratchFolder);
        for (const auto& [earlier, array] : std::exchange(recording_.arrays, {}))
            recording_.onDisk->append(earlier, array);
    }
    if (recording_.onDisk)
        recording_.onDisk->append(name, rows);
    else if (const auto [place, isNew] = recording_.arrays.try_emplace(name); isNew)
        place->second = std::move(rows);
    else
        place->second.append(rows);
}

void EventRecorder::storeRows() {
    for (auto& [name, values] : columnsOf(waiting_))
        store(name, std::move(values));
    waiting_.clear();
}

void EventRecorder::storeTriggers() {
    std::erase_if(triggers_, [&](const Trigger& edge) { return edge.t < wanted().begin || edge.t >= wanted().end; });
    std::ranges::stable_sort(triggers_, {}, &Trigger::t);
    if (!triggers_.empty()) store(stored::triggers, tableOf(triggers_));
}

void EventRecorder::describeIn(QJsonObject& details) const {
    const QSize sensor = sensor_.isEmpty()
                             ? sensorHolding(largestX_ - orientation_.firstPixel, largestY_ - orientation_.firstPixel)
                             : sensor_;
    details = {{u"events"_s, count_},
               {u"on_events"_s, onCount_},
               {u"first_us"_s, qint64{firstUs_}},
               {u"last_us"_s, qint64{lastUs_}},
               {u"width"_s, sensor.width()},
               {u"height"_s, sensor.height()},
               {u"size_inferred"_s, sensor_.isEmpty()},
               {u"frame_us"_s, qint64{frameUs_}},
               {u"duration_us"_s, qint64{std::min<qint64>(latestUs_, wanted().end - 1) - firstUs_ + 1}},
               {u"triggers"_s, qint64{std::ssize(triggers_)}},
               {u"pictures"_s, qint64{std::ssize(pictureTimes_)}}};
    if (restarts_ > 0) details[u"restarts"] = restarts_;
    if (orientation_.flipX) details[u"flip_x"] = true;
    if (orientation_.flipY) details[u"flip_y"] = true;
    if (orientation_.firstPixel != 0) details[u"first_pixel"] = orientation_.firstPixel;
    if (orientation_.turnDegrees != 0) details[u"turn"] = orientation_.turnDegrees;
}

Recording EventRecorder::finish() {
    inOrder_ = false;
    if (leaper_) place(*leaper_);
    const QString beyond = sensor_.isEmpty()
                               ? u"any sensor"_s
                               : u"the sensor's %1 x %2 pixels"_s.arg(sensor_.width()).arg(sensor_.height());
    // A few are a fault of the link to the camera. Many mean that the size or the format is not what it seems.
    if (outside_ > (sensorWasGiven_ ? 0 : count_ / 100))
        fail(u"It has %1 outside %2. Give the right size of sensor, if the file is not damaged."_s.arg(
            counted(outside_, u"event"_s), beyond));
    if (count_ == 0)
        fail(startUs_ ? u"It has no events in that time: it lasts %1 s."_s.arg(
                            static_cast<double>(latestUs_ - *startUs_) / 1e6)
                      : u"It holds no camera events."_s);
    if (outside_ > 0) note(u"Left out %1 outside %2."_s.arg(counted(outside_, u"event"_s), beyond));
    if (damagedTimes_ > 0)
        note(u"Gave the time of the event before to %1 far from both neighbours."_s.arg(
            counted(damagedTimes_, u"event"_s)));
    if (restarts_ > 0)
        note(u"Its clock began again %1. Later times are moved on, so that it runs forwards."_s.arg(
            counted(restarts_, u"time"_s)));
    storeRows();
    storeTriggers();
    frameRows_.push_back(count_);
    store(stored::frameRows, column(frameRows_));
    if (!pictureTimes_.empty()) store(stored::pictureTimes, column(pictureTimes_));
    describeIn(recording_.details);
    if (sensor_.isEmpty()) {
        const QSize inferred = sensorHolding(largestX_ - orientation_.firstPixel, largestY_ - orientation_.firstPixel);
        judge(u"sensor's size"_s, u"%1x%2 (inferred)"_s.arg(inferred.width()).arg(inferred.height()));
    }
    recording_.digest = fingerprint_.text();
    return std::move(recording_);
}

} // namespace kinelens
