#include "widgets/charts/layer_charts.h"

#include "core/text.h"
#include "widgets/charts/legend.h"

#include <QPainter>
#include <QtMath>

namespace kinelens {
namespace {

constexpr int stripHeight = 13;
constexpr double margin = 4;

} // namespace

GraphMatrix::GraphMatrix() {
    setAccessibleName(u"Learned graph"_s);
    setMinimumWidth(160);
}

void GraphMatrix::setGraph(const Explanation::Graph& graph) {
    graph_ = graph;
    update();
}

QRectF GraphMatrix::gridArea() const {
    const double line = fontMetrics().height();
    const double names = std::min<double>(fontMetrics().horizontalAdvance(u"shoulder centre "_s), 0.3 * width());
    const double side = std::max(1.0, std::min(width() - names - margin, height() - 2 * line - 2 * margin));
    return {names, line + margin, side, side};
}

void GraphMatrix::paint(QPainter& painter) const {
    if (graph_.weights.empty()) {
        paintMessage(painter, u"The learned graph appears here once a run is in view."_s);
        return;
    }
    const QRectF grid = gridArea();
    const qsizetype joints = graph_.names.size();
    const double cell = grid.width() / static_cast<double>(joints), line = painter.fontMetrics().height();
    const ColourScale scale = signedScale(graph_.weights, palette().color(QPalette::Base));
    QImage cells(static_cast<int>(joints), static_cast<int>(joints), QImage::Format_RGB32);
    for (int at = 0; at < joints * joints; ++at)
        cells.setPixelColor(at % cells.width(), at / cells.width(), scale.at(graph_.weights[at]));
    painter.drawImage(grid, cells);
    painter.setPen(palette().color(QPalette::Mid));
    painter.drawRect(grid);
    paintLegend(painter, QRectF(margin, height() - line - 2, width(), line), palette(), legendOf(u"Weight"_s, scale),
                std::min(80, width() / 5));
    painter.drawText(QRectF(margin, 0, width() - margin, grid.top()), Qt::AlignVCenter,
                     u"From each row to each column"_s);

    QFont font = painter.font();
    font.setPixelSize(std::clamp(qFloor(cell), 8, painter.fontInfo().pixelSize()));
    painter.setFont(font);
    painter.setPen(palette().color(QPalette::Text));
    for (qsizetype row = 0; row < joints; row += qCeil(8 / cell))
        painter.drawText(
            QRectF(0, grid.top() + static_cast<double>(row) * cell, grid.left() - margin, cell),
            Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
            painter.fontMetrics().elidedText(graph_.names[row], Qt::ElideRight, qFloor(grid.left() - margin)));
}

std::optional<ChartWidget::Mark> GraphMatrix::markAt(QPointF position) const {
    const qsizetype joints = graph_.names.size();
    const double cell = gridArea().width() / static_cast<double>(std::max<qsizetype>(1, joints));
    const QPointF place = (position - gridArea().topLeft()) / cell;
    const int from = qFloor(place.y()), to = qFloor(place.x());
    if (std::min(from, to) < 0 || std::max(from, to) >= joints) return {};
    return Mark{.area = QRectF(gridArea().topLeft() + cell * QPointF(to, from), QSizeF(cell + 1, cell + 1)),
                .description = u"%1 to %2: %3"_s.arg(graph_.names[from], graph_.names[to],
                                                     QString::number(graph_.weights[from * joints + to], 'f', 3))};
}

ChannelStrip::ChannelStrip() {
    setAccessibleName(u"Channels"_s);
    setAutoFillBackground(false);
    setFixedHeight(stripHeight + fontMetrics().height() + 2);
}

void ChannelStrip::setExplanation(const Explanation& explanation) {
    measure_ = explanation.measure;
    weights_ = explanation.channels;
    update();
}

QRectF ChannelStrip::cellArea(qsizetype channel) const {
    const double cell = width() / static_cast<double>(weights_.size());
    return {static_cast<double>(channel) * cell, 0, cell, stripHeight};
}

void ChannelStrip::paint(QPainter& painter) const {
    if (weights_.empty()) return;
    const Legend legend = legendOf(u"Channel "_s + measure_, attentionScale(weights_));
    for (qsizetype channel = 0; channel < std::ssize(weights_); ++channel)
        painter.fillRect(cellArea(channel), legend.scale.at(weights_[channel]));
    paintLegend(painter, QRectF(6, stripHeight, width(), height() - stripHeight), palette(), legend);
}

std::optional<ChartWidget::Mark> ChannelStrip::markAt(QPointF position) const {
    const int channel = qFloor(position.x() / width() * static_cast<double>(weights_.size()));
    if (channel < 0 || std::cmp_greater_equal(channel, weights_.size()) || position.y() > stripHeight) return {};
    return Mark{.area = cellArea(channel),
                .description =
                    u"Channel %1 of %2: %3"_s.arg(channel + 1).arg(weights_.size()).arg(weights_[channel], 0, 'f', 3)};
}

} // namespace kinelens
