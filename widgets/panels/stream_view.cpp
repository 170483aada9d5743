#include "widgets/panels/stream_view.h"

#include "widgets/common/plain_text.h"
#include "widgets/panels/view_sliders.h"

#include <QPainter>
#include <QVBoxLayout>

namespace kinelens {

StreamView::StreamView(const SceneKind& kind, OpenProject& project, CurrentClip& current)
    : kind_(kind), project_(project), current_(current), view_(new SceneWidget(kind.makeScene())) {
    view_->setObjectName(kind.name + u" view"_s);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(view_, 1);
    layout->addSpacing(fontMetrics().height() + 4);
    if (!kind.sliders.isEmpty()) {
        layout->addWidget(sliders_ = new ViewSliders(kind.sliders));
        connect(sliders_, &ViewSliders::changed, this, &StreamView::load);
    }
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&current.playhead(), &Playhead::moved, this, &StreamView::followPlayhead);
    connect(&current, &CurrentClip::inspectionChanged, this, &StreamView::showExplanation);
}

void StreamView::setOverlays(Overlays overlays) {
    overlays_ = overlays;
    view_->change().setOverlays(overlays);
    if (sliders_ != nullptr) sliders_->showFor(overlays);
    load();
}

void StreamView::showStream(const OpenStream& stream, const QString& title) {
    title_ = title;
    stream_ = stream;
    ++streamNumber_;
    requested_.reset();
    needsFraming_ = true;
    followPlayhead();
    showExplanation();
}

const Explanation& StreamView::explanation() const {
    static const Explanation none;
    return current_.inspection().role == stream_.info.role ? current_.explanation() : none;
}

void StreamView::followPlayhead() {
    if (!stream_.stream) return;
    view_->change().setTime(stream_.info.toStreamTime(current_.playhead().timeUs()));
    load();
}

void StreamView::load() {
    // One at a time, and then the latest wish: a drag would otherwise queue many, or cancel each before it shows.
    if (!stream_.stream || loading_) return;
    const SceneRequest request = kind_.request(*stream_.stream, stream_.info.toStreamTime(current_.playhead().timeUs()),
                                               {.overlays = overlays_,
                                                .input = explanation().input,
                                                .moved = sliders_ != nullptr ? sliders_->moved() : QJsonObject()});
    if (std::exchange(requested_, request) == request) return;
    loading_ = project_.jobs().start(
        Lane::Playback, {}, this,
        [&kind = kind_, stream = stream_.stream, request](JobContext&) { return kind.load(*stream, request); },
        [this, number = streamNumber_](const Result<std::shared_ptr<const SceneContent>>& content) {
            loading_.reset();
            if (number == streamNumber_) {
                view_->change().setContent(content.value_or(nullptr), std::exchange(needsFraming_, false));
                contentCaption_ = content ? (*content)->caption : QString();
                if (content && sliders_ != nullptr) sliders_->showUsed((*content)->used);
                if (!content) Q_EMIT project_.failed(content.error().message);
                showLegend();
            }
            load();
        });
}

void StreamView::showExplanation() {
    view_->change().setExplanation(explanation());
    showLegend();
    load();
}

void StreamView::showLegend() {
    legend_.reset();
    if (!explanation().parts.empty() && view_->scene().showsWeights())
        legend_ = legendOf(kind_.partName + u' ' + explanation().measure, attentionScale(explanation().parts));
    setToolTip(plainToolTip(contentCaption_));
    update();
}

void StreamView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QRectF line(6, view_->height(), width() - 12, fontMetrics().height() + 4);
    const QString text = fontMetrics().elidedText(caption(), Qt::ElideRight, qRound(line.width()));
    const int textWidth = fontMetrics().horizontalAdvance(text);
    constexpr int narrowestLegend = 120;
    if (legend_ && line.width() - textWidth > narrowestLegend)
        line.setLeft(paintLegend(painter, line.adjusted(0, 0, -textWidth - 8, 0), palette(), *legend_));
    painter.setPen(palette().color(QPalette::Text));
    if (!text.isEmpty()) {
        painter.drawText(line, (title_.isEmpty() ? Qt::AlignRight : Qt::AlignHCenter) | Qt::AlignVCenter, text);
        return;
    }
    const QString hint = u"Drag to orbit, scroll to zoom"_s;
    painter.setPen(palette().color(QPalette::PlaceholderText));
    if (fontMetrics().horizontalAdvance(hint) < line.width())
        painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, hint);
}

} // namespace kinelens
