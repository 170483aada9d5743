#include "widgets/charts/chart_widget.h"

#include "core/query/query.h"
#include "core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/figures/chart_file.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace kinelens {

ChartWidget::ChartWidget(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
}

void ChartWidget::paintMessage(QPainter& painter, const QString& text) const {
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

QString ChartWidget::testClipsOf(const QString& className) {
    return u"set = test and class = "_s + Query::literal(className);
}

bool ChartWidget::event(QEvent* event) {
    if (const auto* help = dynamic_cast<QHelpEvent*>(event)) {
        const auto mark = markAt(help->pos());
        QToolTip::showText(help->globalPos(), mark ? plainToolTip(mark->description) : QString(), this,
                           mark ? mark->area.toAlignedRect() : QRect());
        return true;
    }
    if (event->type() == QEvent::Leave) {
        mouse_.reset();
        update();
    }
    return QWidget::event(event);
}

void ChartWidget::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paint(painter);
    if (const auto mark = mouse_ ? markAt(*mouse_) : std::nullopt) {
        painter.setPen(palette().color(QPalette::Text));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(mark->area.adjusted(0, 0, -1, -1));
    }
}

void ChartWidget::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(u"Save the chart…"_s, this, [this] { askToSave(*this); });
    menu->popup(event->globalPos());
}

void ChartWidget::mouseMoveEvent(QMouseEvent* event) {
    mouse_ = event->position();
    const auto mark = markAt(event->position());
    setCursor(mark && !(mark->query.isEmpty() && mark->clips.isEmpty()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void ChartWidget::mousePressEvent(QMouseEvent* event) {
    pressedAt_ = event->position();
}

void ChartWidget::mouseReleaseEvent(QMouseEvent* event) {
    const bool dragged = (event->position() - pressedAt_).manhattanLength() > QApplication::startDragDistance();
    const auto mark = markAt(event->position());
    if (event->button() != Qt::LeftButton || dragged || !mark) return;
    if (!mark->query.isEmpty()) Q_EMIT clipsChosen(mark->query);
    if (!mark->clips.isEmpty()) Q_EMIT clipsListed(mark->clips);
}

} // namespace kinelens
