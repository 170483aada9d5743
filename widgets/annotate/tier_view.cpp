#include "widgets/annotate/tier_view.h"

#include "viz/colours.h"
#include "widgets/common/theme.h"

#include <QPainter>
#include <QScrollBar>

namespace kinelens {
namespace {

constexpr int scrollSteps = 1'000'000'000;

} // namespace

TierView::TierView(Editor& editor, Marking& marking)
    : project_(editor.project()), current_(editor.current()), marking_(marking) {
    setObjectName(u"tiers"_s);
    setAccessibleName(u"Tiers"_s);
    setFocusPolicy(Qt::NoFocus); // the keys are commands, and the table keeps the keyboard
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setMouseTracking(true);
    connect(&marking, &Marking::changed, this, &TierView::followTier);
    connect(&current_.playhead(), &Playhead::moved, this, &TierView::followPlayhead);
    connect(&current_, &CurrentClip::activityArrived, this, &TierView::followTier);
    connect(&current_, &CurrentClip::changed, this, [this] { drag_ = {}; });
    connect(&current_, &CurrentClip::streamsArrived, this, [this] {
        if (std::exchange(fittedClip_, current_.id()) != current_.id()) showSpan(0, 1e18);
        followTier();
    });
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, [this](int value) {
        showSpan(static_cast<double>(current_.playhead().durationUs()) * value / scrollSteps, axis_.spanUs);
    });
}

int TierView::stripCount() const {
    const QList<OpenStream>& streams = current_.streams();
    return static_cast<int>(streams.size()) + (!streams.isEmpty() && !streams.first().waveform.empty() ? 1 : 0);
}

Band TierView::bandOfLine(int line) const {
    return {static_cast<double>(tiersTop() + (line - verticalScrollBar()->value()) * lineHeight()),
            static_cast<double>(lineHeight())};
}

int TierView::lineAt(double y) const {
    return y < tiersTop() ? -1 : qFloor((y - tiersTop()) / lineHeight()) + verticalScrollBar()->value();
}

void TierView::showSpan(double beginUs, double spanUs) {
    const Playhead& playhead = current_.playhead();
    const double wholeUs = std::max(1.0, static_cast<double>(playhead.durationUs()));
    constexpr double fewestFrames = 8;
    axis_.spanUs = std::clamp(
        spanUs, wholeUs * std::min(1.0, fewestFrames / static_cast<double>(playhead.frameTimes().size() + 1)), wholeUs);
    axis_.beginUs = std::clamp(beginUs, 0.0, wholeUs - axis_.spanUs);
    QScrollBar* bar = horizontalScrollBar();
    const QSignalBlocker quiet(bar);
    bar->setPageStep(qRound(scrollSteps * axis_.spanUs / wholeUs));
    bar->setSingleStep(std::max(1, bar->pageStep() / 10));
    bar->setRange(0, scrollSteps - bar->pageStep());
    bar->setValue(qRound(scrollSteps * axis_.beginUs / wholeUs));
    viewport()->update();
}

void TierView::zoom(double factor, qint64 aroundUs) {
    const double share = std::clamp((axis_.xOf(aroundUs) - axis_.left) / axis_.width, 0.0, 1.0);
    showSpan(axis_.beginUs, axis_.spanUs / factor);
    showSpan(static_cast<double>(aroundUs) - share * axis_.spanUs, axis_.spanUs);
}

void TierView::pan(double pixels) {
    showSpan(axis_.beginUs + axis_.spanUs * pixels / axis_.width, axis_.spanUs);
}

void TierView::followPlayhead() {
    const qint64 nowUs = current_.playhead().timeUs();
    if (const double x = axis_.xOf(nowUs); drag_.grip == Grip::None && (x < axis_.left || x > axis_.right() - 2))
        showSpan(static_cast<double>(nowUs) - axis_.spanUs * (current_.playhead().isPlaying() ? 0.05 : 0.4),
                 axis_.spanUs);
    viewport()->update();
}

void TierView::followTier() {
    QScrollBar* bar = verticalScrollBar();
    const int room = std::max(1, (viewport()->height() - tiersTop()) / lineHeight());
    bar->setPageStep(room);
    bar->setRange(0, std::max(0, marking_.layout().lines() - room));
    if (const TierLayout::Row* row = marking_.layout().rowOf(marking_.tier());
        std::exchange(revealed_, row->tier) != row->tier)
        bar->setValue(std::min(std::max(bar->value(), row->firstLine + row->lines - room), row->firstLine));
    viewport()->update();
}

void TierView::resizeEvent(QResizeEvent* /*event*/) {
    axis_.left = 20 * fontMetrics().averageCharWidth();
    axis_.width = std::max(1.0, viewport()->width() - axis_.left);
    followTier();
}

void TierView::paintEvent(QPaintEvent* /*event*/) {
    if (!current_.isOpen()) return;
    QPainter painter(viewport());
    paintStrips(painter);
    paintTiers(painter);
    const Playhead& playhead = current_.playhead();
    painter.setClipRect(QRectF(axis_.left, 0, axis_.width, height()));
    QColor ink = palette().color(QPalette::Text);
    const double x = axis_.xOf(playhead.timeUs());
    painter.fillRect(QRectF(x, 0, 1.5, height()), ink);
    ink.setAlpha(24); // the frame in view, once it is wide enough to see
    painter.fillRect(QRectF(x, 0, axis_.xOf(playhead.edgeBeside(playhead.timeUs(), 1)) - x, height()), ink);
}

void TierView::paintName(QPainter& painter, Band band, const QString& name, bool isCurrent) const {
    const QRectF place(0, band.top, axis_.left - 1, band.height);
    painter.fillRect(place, palette().color(isCurrent ? QPalette::Highlight : QPalette::Window));
    painter.setPen(palette().color(isCurrent ? QPalette::HighlightedText : QPalette::Text));
    painter.drawText(QRectF(4, band.top, place.width() - 4, lineHeight()), Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(name, Qt::ElideMiddle, qRound(place.width()) - 6));
}

void TierView::paintStrips(QPainter& painter) const {
    Band band{0, static_cast<double>(lineHeight())};
    paintRuler(painter, axis_, band, current_.playhead().frameTimes(), palette());
    paintName(painter, band, {}, false);
    for (const OpenStream& stream : current_.streams()) {
        band.top += band.height;
        paintActivity(painter, axis_, band, stream, palette());
        paintMarks(painter, axis_, band, stream);
        paintName(painter, band, stream.info.role + u" motion"_s, false);
        if (stream.waveform.empty()) continue;
        band.top += band.height;
        paintWaveform(painter, axis_, band, stream);
        paintName(painter, band, u"sound"_s, false);
    }
}

void TierView::paintTiers(QPainter& painter) const {
    painter.setClipRect(0, tiersTop(), width(), height());
    const TierLayout& layout = marking_.layout();
    const auto outline = [&](const Interval& interval, Band band, const QPen& pen) {
        painter.setPen(pen);
        painter.drawRect(placeOf(interval, axis_, band));
    };
    for (const TierLayout::Row& row : layout.rows) {
        const Band band = bandOfLine(row.firstLine), whole{band.top, band.height * row.lines};
        if (whole.top + whole.height < tiersTop() || whole.top > height()) continue;
        painter.fillRect(QRectF(0, band.top, width(), 1), palette().color(QPalette::Mid));
        paintIntervals(painter, axis_, band, layout, row, project_.catalog(), palette());
        const bool isCurrent = row.tier == marking_.tier();
        for (const auto [index, line] : row.placed)
            if (isCurrent && layout.intervals.at(index).id == current_.intervalId())
                outline(layout.intervals.at(index), bandOfLine(row.firstLine + line),
                        QPen(palette().color(QPalette::Text), 2));
        if (const std::optional<qint64>& openedAt = marking_.openedAt(); isCurrent && openedAt) {
            const auto [first, last] = std::minmax({*openedAt, current_.playhead().timeUs()});
            outline({.beginUs = first, .endUs = current_.playhead().edgeBeside(last, 1)}, band,
                    QPen(wrongColour(), 2, Qt::DashLine));
        }
        if (drag_.moved && &row == layout.rowOnLine(drag_.line))
            outline(*drag_.moved, bandOfLine(drag_.line), QPen(wrongColour(), 2, Qt::DashLine));
        paintName(painter, whole, row.tier.title(), isCurrent);
    }
}

} // namespace kinelens
