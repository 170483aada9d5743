#include "widgets/panels/timeline.h"

#include "widgets/annotate/time_strips.h"
#include "widgets/charts/legend.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace kinelens {
namespace {

constexpr int activityHeight = 16;
constexpr int attentionHeight = 13;
constexpr int scoresHeight = 40;

} // namespace

Timeline::Timeline(const OpenProject& project, CurrentClip& current, const Marking& marking)
    : project_(project), current_(current), marking_(marking) {
    setAccessibleName(u"Timeline"_s);
    const auto fit = [this] {
        // Between two clips there are none for a moment, and the views should not jump.
        if (!current_.isInspecting()) hasScores_ = !current_.explanation().curves.isEmpty();
        setFixedHeight(qRound(stripsArea().height()) + fontMetrics().height() + 3);
        update();
    };
    fit();
    connect(&current, &CurrentClip::streamsArrived, this, fit);
    connect(&marking, &Marking::changed, this, fit);
    setCursor(Qt::SizeHorCursor);
    connect(&current.playhead(), &Playhead::moved, this, qOverload<>(&QWidget::update));
    connect(&current, &CurrentClip::activityArrived, this, fit);
    connect(&current, &CurrentClip::inspectionChanged, this, fit);
}

QRectF Timeline::stripsArea() const {
    const bool hasIntervals = current_.clip() != nullptr && !current_.clip()->intervals.isEmpty();
    return QRect(0, 0, width(),
                 activityHeight + (hasIntervals ? 2 : 1) * attentionHeight + (hasScores_ ? scoresHeight : 0));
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
    const QRectF strips = stripsArea();
    painter.fillRect(strips, palette().color(QPalette::Base));
    const Playhead& playhead = current_.playhead();
    if (current_.streams().isEmpty() || playhead.durationUs() == 0) return;

    const QRectF legendArea(QPointF(6, strips.bottom()), QPointF(width() - 6, height()));
    // That of the stream which the run looks at.
    const QList<OpenStream>& streams = current_.streams();
    const OpenStream* inspected = current_.stream(current_.explanation().kind);
    const OpenStream& stream = inspected != nullptr ? *inspected : streams.first();
    const TimeAxis axis{.spanUs = static_cast<double>(playhead.durationUs()), .width = static_cast<double>(width())};
    const float most = paintActivity(painter, axis, {0, activityHeight}, stream, palette());
    paintIntervals(painter, axis);
    for (const OpenStream& open : streams) {
        paintMarks(painter, axis, {0, activityHeight}, open);
        paintDoubts(painter, axis, {0, 4}, open);
    }
    paintScores(painter, stream);
    QString key = u"Grey: "_s + streamKinds().get(stream.info.kind).activityName;
    if (most >= 100)
        key += u" to "_s + (most < 1e6F ? u"%1k"_s.arg(most / 1e3F, 0, 'g', 3) : u"%1M"_s.arg(most / 1e6F, 0, 'g', 3));
    if (std::ranges::any_of(streams, [](const OpenStream& open) { return !open.marks.empty(); }))
        key += u". Green: triggers"_s;
    if (std::ranges::any_of(streams, [](const OpenStream& open) { return !open.doubts.empty(); }))
        key += u". Orange: doubtful"_s;
    paintAttention(painter, legendArea.adjusted(0, 0, -fontMetrics().horizontalAdvance(key) - 8, 0));
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(legendArea, Qt::AlignRight | Qt::AlignVCenter, key);

    const double x = axis.xOf(playhead.timeUs());
    painter.fillRect(QRectF(x - 1, 0, 4, strips.height()), palette().color(QPalette::Base));
    painter.fillRect(QRectF(x, 0, 2, strips.height()), palette().color(QPalette::Text));
}

void Timeline::paintIntervals(QPainter& painter, const TimeAxis& axis) const {
    TierLayout::Row row;
    for (const TierLayout::Row& tier : marking_.layout().rows)
        for (const TierLayout::Placed& placed : tier.placed)
            if (tier.tier == marking_.tier()) row.placed.push_back({placed.index, 0});
    if (row.placed.empty()) return;
    QFont small = font();
    small.setPixelSize(attentionHeight - 2);
    painter.save();
    painter.setFont(small);
    const Band band{activityHeight + attentionHeight - 1, attentionHeight + 1};
    kinelens::paintIntervals(painter, axis, band, marking_.layout(), row, project_.catalog(), palette());
    if (const Interval* selected = current_.interval()) painter.drawRect(placeOf(*selected, axis, band));
    painter.restore();
}

void Timeline::paintScores(QPainter& painter, const OpenStream& stream) const {
    const QList<Explanation::ClassCurve>& curves = current_.explanation().curves;
    const QRectF area = stripsArea().adjusted(0, stripsArea().height() - scoresHeight + attentionHeight, 0, -1);
    const qsizetype now = frameAt(stream.stream->frameTimes(), stream.info.toStreamTime(current_.playhead().timeUs()));
    QFont small = font();
    small.setPixelSize(attentionHeight - 2);
    painter.save();
    painter.setFont(small);
    painter.setRenderHint(QPainter::Antialiasing);
    double keyAt = 6;
    for (qsizetype rank = 0; rank < curves.size(); ++rank) {
        const std::vector<float>& values = curves[rank].values;
        if (values.size() != stream.stream->frameTimes().size()) continue;
        QPainterPath path;
        bool joined = false;
        for (int x = 0; x < width(); x += 2) {
            const float value = values[frameUnder(stream, x + 0.5)];
            const QPointF point(x, area.bottom() - area.height() * value);
            if (!std::isnan(value)) joined ? path.lineTo(point) : path.moveTo(point);
            joined = !std::isnan(value);
        }
        painter.setPen(QPen(seriesColour(rank, palette().color(QPalette::Base).lightness() < 128), 1.5));
        painter.drawPath(path);
        const QFontMetrics metrics = painter.fontMetrics();
        const QString name = metrics.elidedText(curves[rank].name, Qt::ElideRight, width() / 3 - 50);
        painter.drawText(QPointF(keyAt, area.top() - 3),
                         std::isnan(values[now]) ? name : name + u' ' + percent(values[now]));
        keyAt += metrics.horizontalAdvance(name + u" 100.0%  "_s);
    }
    painter.restore();
}

void Timeline::paintAttention(QPainter& painter, QRectF legendArea) const {
    const std::vector<float>& weights = current_.explanation().frames;
    for (const OpenStream& stream : current_.streams()) {
        if (stream.info.kind != current_.explanation().kind || weights.size() != stream.stream->frameTimes().size())
            continue;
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
