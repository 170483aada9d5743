#include "widgets/panels/stream_view.h"

#include "core/video/video_stream.h"
#include "widgets/panels/view_sliders.h"

#include <QMouseEvent>
#include <QPainter>
#include <QVBoxLayout>

namespace kinelens {

StreamView::StreamView(const SceneKind& kind, OpenProject& project, CurrentClip& current)
    : kind_(kind), project_(project), current_(current), view_(new SceneWidget(kind.makeScene())),
      footer_(new QSpacerItem(0, 0)) {
    view_->setObjectName(kind.name + u" view"_s);
    view_->onChange = [this] { load(); };
    view_->onMouse = std::bind_front(&StreamView::dragJoint, this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(view_, 1);
    layout->addSpacerItem(footer_);
    if (!kind.sliders.isEmpty()) {
        layout->addWidget(sliders_ = new ViewSliders(kind.sliders));
        connect(sliders_, &ViewSliders::changed, this, &StreamView::load);
    }
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&current.playhead(), &Playhead::moved, this, &StreamView::followPlayhead);
    connect(&current, &CurrentClip::inspectionChanged, this, &StreamView::showExplanation);
}

void StreamView::setOverlays(const Overlays& overlays) {
    overlays_ = overlays;
    overlays_.hidden = title_.isEmpty() ? current_.mask().onClockOf(stream_.info) : Mask();
    view_->change().setOverlays(overlays_);
    showLegend();
    if (sliders_ != nullptr) sliders_->showFor(overlays);
    fitFooter();
    load();
}

void StreamView::showStream(const OpenStream& stream, const QString& title, const Explanation& own) {
    title_ = title;
    own_ = own;
    stream_ = stream;
    ++streamNumber_;
    grips_.clear();
    if (!stream.stream) view_->change().setContent(nullptr, false);
    if (finishing_) finishing_->cancel();
    requested_.reset();
    needsFraming_ = true;
    followPlayhead();
    showExplanation();
}

const Explanation& StreamView::explanation() const {
    return title_.isEmpty() && current_.explanation().kind == stream_.info.kind ? current_.explanation() : own_;
}

void StreamView::followPlayhead() {
    if (!stream_.stream) return;
    view_->change().setTime(stream_.info.toStreamTime(current_.playhead().timeUs()));
    load();
}

const OpenStream* StreamView::companion() const {
    const bool isTheClips = std::ranges::contains(current_.streams(), stream_.stream, &OpenStream::stream);
    if (kind_.name == videoKindName) return isTheClips ? current_.skeletonIn(stream_.info) : nullptr;
    return title_.isEmpty() ? current_.stream(kind_.companionKind) : nullptr;
}

bool StreamView::dragJoint(const QMouseEvent& event) {
    constexpr double reachPixels = 12;
    if (!current_.onJointDropped || companion() == nullptr) return false;
    const QPointF place = view_->placeAt(event.position());
    if (event.type() == QEvent::MouseButtonPress) {
        dragged_.reset();
        const QPointF reach = view_->placeAt(event.position() + QPointF(reachPixels, reachPixels)) - place;
        const auto distance = [&](const Grip& grip) {
            return std::hypot((grip.place - place).x() / reach.x(), (grip.place - place).y() / reach.y());
        };
        const auto nearest = std::ranges::min_element(grips_, {}, distance);
        if (event.button() != Qt::LeftButton || nearest == grips_.end() || distance(*nearest) > 1) return false;
        dragged_ = *nearest;
        current_.playhead().setPlaying(false);
        current_.playhead().seekToMark(companion()->info.toClipTime(companion()->stream->frameTimes()[nearest->frame]));
        return true;
    }
    if (!dragged_) return false;
    if (event.type() == QEvent::MouseMove) {
        dragged_->place = place;
        load();
        return true;
    }
    const Grip dropped = *dragged_;
    dragged_.reset();
    if (!std::ranges::contains(grips_, dropped)) current_.onJointDropped(companion()->info.role, dropped);
    return true;
}

void StreamView::load() {
    // One at a time, and then the latest wish: a drag would otherwise queue many, or cancel each before it shows.
    if (!stream_.stream || loading_) return;
    const qint64 clipUs = current_.playhead().timeUs();
    SceneRequest wanted{.overlays = overlays_,
                        .input = explanation().input,
                        .moved = sliders_ != nullptr ? sliders_->moved() : QJsonObject(),
                        .detail = view_->scene().detail(),
                        .dragged = dragged_};
    if (const OpenStream* other = companion()) {
        wanted.companion = other->stream;
        wanted.companionUs = other->info.toStreamTime(clipUs);
    }
    const SceneRequest request = kind_.request(*stream_.stream, stream_.info.toStreamTime(clipUs), wanted);
    if (std::exchange(requested_, request) == request) return;
    loading_ = project_.jobs().start(
        Lane::Playback, {}, this,
        [&kind = kind_, stream = stream_.stream, request](JobContext&) { return kind.load(*stream, request); },
        [this, request, number = streamNumber_](const Result<std::shared_ptr<const SceneContent>>& content) {
            loading_.reset();
            if (number == streamNumber_) {
                view_->change().setContent(content.value_or(nullptr), std::exchange(needsFraming_, false));
                contentCaption_ = content ? (*content)->caption : QString();
                if (stream_.info.isSimulated()) contentCaption_.prepend(u"Simulated: "_s);
                grips_ = content ? (*content)->grips : std::vector<Grip>();
                if (content && sliders_ != nullptr) sliders_->showUsed((*content)->used);
                if (content && (*content)->unfinished) finish(request);
                if (!content) Q_EMIT project_.failed(content.error().message);
                showLegend();
            }
            load();
        });
}

void StreamView::finish(const SceneRequest& request) {
    if (finishing_) return;
    finishing_ = project_.jobs().start(
        Lane::Flow, {}, this,
        [&kind = kind_, stream = stream_.stream, request](JobContext& job) { kind.finish(*stream, request, job); },
        [this](const Result<void>& done) {
            finishing_.reset();
            if (!done && !done.error().cancelled) {
                Q_EMIT project_.failed(done.error().message);
                return;
            }
            requested_.reset();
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
        legend_ =
            legendOf((kind_.partName + u' ' + explanation().measure).trimmed(), attentionScale(explanation().parts));
    fitFooter();
    update();
}

void StreamView::fitFooter() {
    // A narrow view gives its caption a line of its own. That does not follow the text, or the scene would jump.
    const bool isCrowded = (overlays_.graph && sliders_ != nullptr) || !current_.sideViews().isEmpty();
    const bool twoLines = isCrowded && width() < 80 * fontMetrics().averageCharWidth();
    const int height = (twoLines ? 2 : 1) * fontMetrics().height() + 4;
    if (footer_->sizeHint().height() == height) return;
    footer_->changeSize(0, height, QSizePolicy::Minimum, QSizePolicy::Fixed);
    layout()->invalidate();
}

void StreamView::resizeEvent(QResizeEvent* /*event*/) {
    fitFooter();
}

void StreamView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QRectF line(6, view_->height(), width() - 12, fontMetrics().height() + 4);
    const int textWidth = fontMetrics().horizontalAdvance(caption());
    const bool twoLines = footer_->sizeHint().height() > line.height();
    if (legend_) {
        const double end =
            paintLegend(painter, line.adjusted(0, 0, twoLines ? 0 : -std::min(textWidth + 8.0, line.width() / 2), 0),
                        palette(), *legend_);
        if (!twoLines) line.setLeft(end);
    }
    if (twoLines) line.translate(0, fontMetrics().height());
    painter.setPen(palette().color(QPalette::Text));
    if (const QString text = fontMetrics().elidedText(caption(), Qt::ElideRight, qRound(line.width()));
        !text.isEmpty()) {
        painter.drawText(line, (title_.isEmpty() ? Qt::AlignRight : Qt::AlignHCenter) | Qt::AlignVCenter, text);
        return;
    }
    const QString hint = u"Drag to %1, scroll to zoom"_s.arg(kind_.isPicture ? u"pan" : u"orbit");
    painter.setPen(palette().color(QPalette::PlaceholderText));
    if (fontMetrics().horizontalAdvance(hint) < line.width())
        painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, hint);
}

} // namespace kinelens
