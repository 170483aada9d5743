#include "widgets/panels/stream_view.h"

#include <QBoxLayout>
#include <QPainter>

namespace kinelens {
namespace {

constexpr qint64 spanUs = 120'000'000;

} // namespace

StreamView::StreamView(const SceneKind& kind, OpenProject& project, CurrentClip& current)
    : kind_(kind), project_(project), current_(current), view_(new SceneWidget(kind.makeScene())) {
    view_->setObjectName(kind.name + u" view"_s);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, fontMetrics().height() + 4);
    layout->addWidget(view_);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&current.playhead(), &Playhead::moved, this, &StreamView::followPlayhead);
    connect(&current, &CurrentClip::inspectionChanged, this, &StreamView::showExplanation);
}

void StreamView::setOverlays(Overlays overlays) {
    view_->change().setOverlays(overlays);
}

void StreamView::showStream(const OpenStream& stream, const QString& caption) {
    caption_ = caption;
    stream_ = stream;
    span_.reset();
    needsFraming_ = true;
    followPlayhead();
    showExplanation();
}

void StreamView::followPlayhead() {
    if (!stream_.stream) return;
    const qint64 time = stream_.info.toStreamTime(current_.playhead().timeUs());
    view_->change().setTime(time);
    const qint64 span = time / spanUs;
    if (std::exchange(span_, span) == span) return;

    if (loading_) loading_->cancel();
    // A little past each end, so that playback runs on while the next span loads.
    const TimeRange range{.begin = span * spanUs - spanUs / 20, .end = (span + 1) * spanUs + spanUs / 20};
    loading_ = project_.jobs().start(
        Lane::Playback, {}, this,
        [&kind = kind_, stream = stream_.stream, range](JobContext&) { return kind.load(*stream, range); },
        [this, request = ++request_](const Result<std::shared_ptr<const SceneContent>>& content) {
            if (request != request_) return;
            view_->change().setContent(content.value_or(nullptr), std::exchange(needsFraming_, false));
            if (!content) Q_EMIT project_.failed(content.error().message);
        });
}

void StreamView::showExplanation() {
    const Inspection& inspection = current_.inspection();
    const Explanation explanation = inspection.role == stream_.info.role ? current_.explanation() : Explanation();
    view_->change().setExplanation(explanation);
    legend_.reset();
    if (!explanation.parts.empty())
        legend_ = legendOf(kind_.partName + u' ' + explanation.measure, attentionScale(explanation.parts));
    update();
}

void StreamView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QRectF line(6, view_->height(), width() - 12, height() - view_->height());
    if (legend_) line.setLeft(paintLegend(painter, line, palette(), *legend_) + 10);
    painter.setPen(palette().color(QPalette::Text));
    if (!caption_.isEmpty()) {
        painter.drawText(line, Qt::AlignCenter, caption_);
        return;
    }
    const QString hint = u"Drag to orbit, scroll to zoom"_s;
    painter.setPen(palette().color(QPalette::PlaceholderText));
    if (fontMetrics().horizontalAdvance(hint) < line.width())
        painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, hint);
}

} // namespace kinelens
