// What the pointer does in a TierView.

#include "actions/annotations/describe.h"
#include "widgets/annotate/tier_view.h"
#include "widgets/common/plain_text.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

namespace kinelens {
namespace {

constexpr double gripPixels = 4;
constexpr double snapPixels = 8;

} // namespace

TierView::Drag TierView::gripAt(QPointF position) const {
    const TierLayout& layout = marking_.layout();
    Drag found{.from = position, .line = lineAt(position.y())};
    const TierLayout::Row* row = layout.rowOnLine(found.line);
    if (!current_.isOpen() || position.x() < axis_.left) return found;
    found.grip = row == nullptr ? Grip::Scrub : Grip::New;
    if (row == nullptr) return found;
    double nearest = gripPixels;
    for (const auto [index, line] : row->placed) {
        const Interval& interval = layout.intervals.at(index);
        const double left = axis_.xOf(interval.beginUs), right = axis_.xOf(interval.endUs), x = position.x();
        const double away = std::max({0.0, left - x, x - right}) - (interval.isPoint() ? 1 : 0);
        if (row->firstLine + line != found.line || away > nearest) continue;
        nearest = away;
        found.original = interval;
        found.grip = Grip::Whole;
        if (right - left > 3 * gripPixels && x < left + gripPixels) found.grip = Grip::Start;
        if (right - left > 3 * gripPixels && x > right - gripPixels) found.grip = Grip::Finish;
    }
    return found;
}

qint64 TierView::snapped(qint64 timeUs) const {
    const Playhead& playhead = current_.playhead();
    const qint64 before = playhead.edgeBeside(timeUs + 1, -1), after = playhead.edgeBeside(timeUs, 1);
    qint64 best = timeUs - before <= after - timeUs ? before : after;
    double nearestUs = snaps_ ? snapPixels * axis_.spanUs / axis_.width : 0;
    const auto offer = [&](qint64 time) {
        if (const auto away = static_cast<double>(std::abs(time - timeUs)); away < nearestUs)
            std::tie(best, nearestUs) = std::pair(time, away);
    };
    if (drag_.grip == Grip::New) offer(playhead.timeUs());
    for (const Interval& other : marking_.layout().intervals)
        if (other.id != drag_.original.id && !other.isProposal) {
            offer(other.beginUs);
            offer(other.endUs);
        }
    for (const OpenStream& stream : current_.streams())
        for (const qint64 mark : stream.marks)
            offer(stream.info.toClipTime(mark));
    return best;
}

void TierView::mousePressEvent(QMouseEvent* event) {
    drag_ = event->button() == Qt::LeftButton ? gripAt(event->position()) : Drag{Grip::Pan, event->position()};
    const TierLayout::Row* row = drag_.grip == Grip::Pan ? nullptr : marking_.layout().rowOnLine(drag_.line);
    if (!drag_.original.id.isEmpty())
        current_.selectInterval(drag_.original.id);
    else if (row != nullptr)
        marking_.stepTier(static_cast<int>(row - marking_.layout().rowOf(marking_.tier())));
    if (drag_.grip == Grip::Scrub) mouseMoveEvent(event);
}

void TierView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF position = event->position();
    if (drag_.grip == Grip::None) {
        const Grip grip = gripAt(position).grip;
        viewport()->setCursor(grip == Grip::Start || grip == Grip::Finish ? Qt::SizeHorCursor : Qt::ArrowCursor);
    } else if (drag_.grip == Grip::Pan) {
        pan(std::exchange(drag_.from, position).x() - position.x());
    } else if (drag_.grip == Grip::Scrub) {
        current_.playhead().setPlaying(false);
        current_.playhead().seek(axis_.timeAt(position.x()));
    } else if (drag_.moved || (position - drag_.from).manhattanLength() > gripPixels) {
        dragTo(position);
    }
}

void TierView::dragTo(QPointF position) {
    Playhead& playhead = current_.playhead();
    const qint64 fromUs = axis_.timeAt(drag_.from.x()), toUs = axis_.timeAt(position.x());
    Interval moved = drag_.original;
    if (drag_.grip == Grip::New) std::tie(moved.beginUs, moved.endUs) = std::minmax({snapped(fromUs), snapped(toUs)});
    if (drag_.grip == Grip::Start) moved.beginUs = std::min(snapped(toUs), playhead.edgeBeside(moved.endUs, -1));
    if (drag_.grip == Grip::Finish) moved.endUs = std::max(snapped(toUs), playhead.edgeBeside(moved.beginUs, 1));
    if (drag_.grip == Grip::Whole && std::abs(position.x() - drag_.from.x()) > gripPixels) {
        const qint64 lengthUs = moved.endUs - moved.beginUs;
        moved.beginUs = snapped(std::clamp<qint64>(moved.beginUs + toUs - fromUs, 0,
                                                   std::max<qint64>(0, playhead.durationUs() - lengthUs)));
        moved.endUs = lengthUs == 0
                          ? moved.beginUs
                          : std::max(snapped(moved.beginUs + lengthUs), playhead.edgeBeside(moved.beginUs, 1));
    }
    if (const TierLayout::Row* row = marking_.layout().rowOnLine(lineAt(position.y()));
        drag_.grip == Grip::Whole && row != nullptr && (moved.isProposal || !row->tier.isProposed))
        drag_.line = lineAt(position.y());
    // The views show the frame at the end that is held.
    if (drag_.grip != Grip::New) {
        playhead.setPlaying(false);
        playhead.seek(drag_.grip == Grip::Finish ? moved.endUs - 1 : moved.beginUs);
    }
    drag_.moved = moved;
    viewport()->update();
}

void TierView::mouseReleaseEvent(QMouseEvent* event) {
    const TierLayout::Row* row = marking_.layout().rowOnLine(drag_.line);
    const Drag drag = std::exchange(drag_, {});
    if (drag.grip == Grip::New && drag.moved && !drag.moved->isPoint())
        marking_.add(drag.moved->beginUs, drag.moved->endUs);
    else if (drag.grip == Grip::New)
        current_.playhead().seek(axis_.timeAt(event->position().x()));
    else if (drag.moved && row != nullptr)
        marking_.move(drag.moved->beginUs, drag.moved->endUs, row->tier);
    else if (!drag.original.id.isEmpty())
        marking_.select(drag.original);
    viewport()->update();
}

void TierView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (event->position().x() < axis_.left)
        QAbstractScrollArea::wheelEvent(event);
    else if (std::abs(turn.x()) > std::abs(turn.y()) || event->modifiers().testFlag(Qt::ShiftModifier))
        pan(-(turn.x() + turn.y()));
    else
        zoom(std::pow(1.3, turn.y() / 120.0), axis_.timeAt(event->position().x()));
}

bool TierView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
    const auto& help = dynamic_cast<QHelpEvent&>(*event);
    const Drag under = gripAt(help.pos());
    const TierLayout::Row* row = marking_.layout().rowOnLine(under.line);
    QString text = row != nullptr && help.x() < axis_.left ? row->tier.title() : QString();
    if (!under.original.id.isEmpty()) text = describeState(changeTo({}, under.original), project_.catalog());
    QToolTip::showText(help.globalPos(), plainToolTip(text), viewport());
    return true;
}

} // namespace kinelens
