#include "widgets/panels/timeline.h"

#include "widgets/charts/legend.h"

#include <QMouseEvent>
#include <QPainter>

namespace kinelens {
namespace {

constexpr int activityHeight = 16;
constexpr int attentionHeight = 13;

} // namespace

Timeline::Timeline(CurrentClip& current) : current_(current) {
    setAccessibleName(u"Timeline"_s);
    setFixedHeight(activityHeight + attentionHeight + fontMetrics().height() + 3);
    setCursor(Qt::SizeHorCursor);
    connect(&current.playhead(), &Playhead::moved, this, qOverload<>(&QWidget::update));
    connect(&current, &CurrentClip::inspectionChanged, this, qOverload<>(&QWidget::update));
}

QRectF Timeline::activityArea() const {
    return {0, 0, static_cast<double>(width()), activityHeight};
}

QRectF Timeline::attentionArea() const {
    return {0, activityHeight, static_cast<double>(width()), attentionHeight};
}

qsizetype Timeline::frameUnder(const OpenStream& stream, double x) const {
    const qint64 clipUs = qRound64(x / width() * static_cast<double>(current_.playhead().durationUs()));
    return frameAt(stream.stream->frameTimes(), stream.info.toStreamTime(clipUs));
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRectF strips = activityArea().united(attentionArea());
    painter.fillRect(strips, palette().color(QPalette::Base));
    const Playhead& playhead = current_.playhead();
    if (current_.streams().isEmpty() || playhead.durationUs() == 0) return;

    const QRectF legendArea(QPointF(6, strips.bottom()), QPointF(width() - 6, height()));
    paintActivity(painter, current_.streams().first());
    paintAttention(painter, legendArea);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(legendArea, Qt::AlignRight | Qt::AlignVCenter, u"Grey: movement"_s);

    const double x = width() * static_cast<double>(playhead.timeUs()) / static_cast<double>(playhead.durationUs());
    painter.fillRect(QRectF(x - 1, 0, 4, strips.height()), palette().color(QPalette::Base));
    painter.fillRect(QRectF(x, 0, 2, strips.height()), palette().color(QPalette::Text));
}

void Timeline::paintActivity(QPainter& painter, const OpenStream& stream) const {
    if (stream.activity.empty()) return;
    const float most = std::max(std::ranges::max(stream.activity), std::numeric_limits<float>::min());
    const QColor grey = mixed(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.3);
    for (int x = 0; x < width(); ++x) {
        const double height = (activityHeight - 2) * stream.activity[frameUnder(stream, x + 0.5)] / most;
        painter.fillRect(QRectF(x, activityHeight - height, 1, height), grey);
    }
}

void Timeline::paintAttention(QPainter& painter, QRectF legendArea) const {
    const Inspection& inspection = current_.inspection();
    const std::vector<float>& weights = current_.explanation().frames;
    for (const OpenStream& stream : current_.streams()) {
        if (stream.info.role != inspection.role || weights.size() != stream.stream->frameTimes().size()) continue;
        const Legend legend = legendOf(u"Frame "_s + current_.explanation().measure, attentionScale(weights));
        for (int x = 0; x < width(); ++x)
            if (const float weight = weights[frameUnder(stream, x + 0.5)]; !std::isnan(weight))
                painter.fillRect(x, activityHeight, 1, attentionHeight, legend.scale.at(weight));
        paintLegend(painter, legendArea, palette(), legend);
    }
}

void Timeline::mousePressEvent(QMouseEvent* event) {
    current_.playhead().setPlaying(false);
    mouseMoveEvent(event);
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
    Playhead& playhead = current_.playhead();
    playhead.seek(qRound64(event->position().x() / width() * static_cast<double>(playhead.durationUs())));
}

} // namespace kinelens
