#include "widgets/charts/legend.h"

#include "core/text.h"

#include <QPainter>

namespace kinelens {

Legend legendOf(const QString& title, const ColourScale& scale) {
    const int decimals = scale.high - scale.low < 0.05 ? 3 : 2;
    return {.title = title,
            .scale = scale,
            .lowText = QString::number(scale.low, 'f', decimals),
            .highText = QString::number(scale.high, 'f', decimals)};
}

double paintLegend(QPainter& painter, const QRectF& area, const QPalette& palette, const Legend& legend,
                   double barWidth) {
    constexpr double gap = 5;
    double x = area.left();
    const auto write = [&](const QString& text) {
        if (text.isEmpty()) return;
        const double width = painter.fontMetrics().horizontalAdvance(text);
        painter.drawText(QRectF(x, area.top(), width + 1, area.height()), Qt::AlignVCenter, text);
        x += width + gap;
    };
    painter.setPen(palette.color(QPalette::PlaceholderText));
    constexpr double narrowestBar = 24;
    const QFontMetrics metrics = painter.fontMetrics();
    const double room =
        area.width() - narrowestBar - 4 * gap - metrics.horizontalAdvance(legend.lowText + legend.highText);
    write(metrics.elidedText(legend.title, Qt::ElideRight, static_cast<int>(room)) + u' ');
    write(legend.lowText);
    barWidth = std::max(
        10.0, std::min(barWidth, area.right() - x - gap - painter.fontMetrics().horizontalAdvance(legend.highText)));
    QLinearGradient gradient(x, 0, x + barWidth, 0);
    for (qsizetype stop = 0; stop < legend.scale.stops.size(); ++stop)
        gradient.setColorAt(static_cast<double>(stop) / static_cast<double>(legend.scale.stops.size() - 1),
                            legend.scale.stops[stop]);
    painter.fillRect(QRectF(x, area.center().y() - 4, barWidth, 8), gradient);
    x += barWidth + gap;
    write(legend.highText);
    return x;
}

} // namespace kinelens
