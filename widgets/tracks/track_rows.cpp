#include "widgets/tracks/track_rows.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace kinelens {

TrackRows::TrackRows(CurrentClip& current) : current_(current) {
    setAccessibleName(u"Tracks"_s);
    setFocusPolicy(Qt::StrongFocus);
    connect(&current.playhead(), &Playhead::moved, this, qOverload<>(&QWidget::update));
}

void TrackRows::setTracks(const OpenStream& stream, TrackReport report, bool isNew) {
    stream_ = stream;
    report_ = std::move(report);
    rows_.clear();
    for (qsizetype person = 0; person < std::ssize(report_.seen); ++person)
        if (!report_.seen[person].empty()) rows_.push_back(person);
    if (isNew || !std::ranges::contains(rows_, person_)) person_ = rows_.empty() ? -1 : report_.mainPerson;
    if (isNew || !std::ranges::contains(rows_, other_) || other_ == person_) other_ = -1;
    span_.reset();
    setMinimumHeight(rowHeight() * static_cast<int>(rows_.size() + 1));
    update();
    Q_EMIT chosen();
}

qsizetype TrackRows::other() const {
    return other_ < 0 && rows_.size() == 2 ? rows_[0] + rows_[1] - person_ : other_;
}

TimeAxis TrackRows::axis() const {
    const double left = fontMetrics().horizontalAdvance(u"Person 00 (main)"_s) + 16;
    return {.spanUs = static_cast<double>(std::max<qint64>(1, current_.playhead().durationUs())),
            .left = left,
            .width = std::max(1.0, width() - left - 6)};
}

qint64 TrackRows::frameAtPlayhead() const {
    return frameAt(stream_.stream->frameTimes(), stream_.info.toStreamTime(current_.playhead().timeUs()) + 50);
}

qint64 TrackRows::frameUnder(double x) const {
    return frameAt(stream_.stream->frameTimes(), stream_.info.toStreamTime(axis().timeAt(x)));
}

void TrackRows::seekTo(qint64 frame) {
    current_.playhead().setPlaying(false);
    current_.playhead().seekToMark(stream_.info.toClipTime(stream_.stream->frameTimes()[frame]));
}

QRectF TrackRows::placeOf(RowRange frames, qsizetype row) const {
    const std::vector<std::int64_t>& times = stream_.stream->frameTimes();
    const auto xOf = [&](qint64 frame) {
        return axis().xOf(stream_.info.toClipTime(frame < std::ssize(times) ? times[frame] : stream_.info.durationUs));
    };
    return {xOf(frames.begin), static_cast<double>(row * rowHeight()),
            std::max(1.5, xOf(frames.end) - xOf(frames.begin)), static_cast<double>(rowHeight())};
}

QPoint TrackRows::pointOf(qsizetype person, qint64 frame) const {
    return placeOf({frame, frame + 1}, std::ranges::find(rows_, person) - rows_.begin()).center().toPoint();
}

void TrackRows::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::Base));
    if (rows_.empty()) return;
    QColor shade = palette().color(QPalette::Highlight);
    shade.setAlpha(50);
    const auto paintRow = [&](qsizetype row, const QString& title, const std::vector<RowRange>& spans,
                              const QColor& colour) {
        painter.drawText(QRectF(6, static_cast<double>(row * rowHeight()), axis().left, rowHeight()), Qt::AlignVCenter,
                         title);
        for (const RowRange frames : spans)
            painter.fillRect(placeOf(frames, row).adjusted(0, 5, 0, -5), colour);
    };
    for (const auto [row, person] : std::views::enumerate(rows_)) {
        if (person == person_ || person == other_)
            painter.fillRect(0, static_cast<int>(row) * rowHeight(), width(), rowHeight(), shade);
        paintRow(row, u"Person %1"_s.arg(person + 1) + (person == report_.mainPerson ? u" (main)"_s : QString()),
                 report_.seen[person], colourOfPerson(person));
    }
    paintRow(std::ssize(rows_), report_.doubtful.empty() ? u"Nothing doubtful"_s : u"Doubtful"_s, report_.doubtful,
             QColor(0xE69F00));
    if (span_) {
        const QRectF area = placeOf(*span_, 0).adjusted(0, 0, 0, static_cast<double>(rowHeight() * std::ssize(rows_)));
        painter.fillRect(area, shade);
        painter.drawRect(area);
    }
    painter.fillRect(QRectF(axis().xOf(current_.playhead().timeUs()), 0, 2, height()), palette().color(QPalette::Text));
}

void TrackRows::choose(qsizetype row, bool asSecond) {
    if (row >= 0 && row < std::ssize(rows_)) {
        other_ = asSecond && rows_[row] != person_ ? rows_[row] : -1;
        if (!asSecond) person_ = rows_[row];
    }
    update();
    Q_EMIT chosen();
}

void TrackRows::mousePressEvent(QMouseEvent* event) {
    if (rows_.empty()) return;
    pressedAt_ = event->position().x();
    const bool asSecond = event->modifiers().testFlag(Qt::ControlModifier);
    if (!asSecond) span_.reset();
    if (!asSecond && pressedAt_ >= axis().left) seekTo(frameUnder(pressedAt_));
    choose(event->position().toPoint().y() / rowHeight(), asSecond);
}

void TrackRows::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (rows_.empty() || (!span_ && std::abs(x - pressedAt_) < QApplication::startDragDistance())) return;
    span_ = RowRange{frameUnder(std::min(x, pressedAt_)), frameUnder(std::max(x, pressedAt_)) + 1};
    seekTo(frameUnder(x));
    update();
    Q_EMIT chosen();
}

void TrackRows::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) {
        QWidget::keyPressEvent(event);
        return;
    }
    const bool asSecond = event->modifiers().testFlag(Qt::ShiftModifier);
    choose(std::ranges::find(rows_, asSecond && other_ >= 0 ? other_ : person_) - rows_.begin() +
               (event->key() == Qt::Key_Up ? -1 : 1),
           asSecond);
}

} // namespace kinelens
