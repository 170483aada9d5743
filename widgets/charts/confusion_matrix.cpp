#include "widgets/charts/confusion_matrix.h"

#include "core/query/query.h"
#include "core/text.h"
#include "widgets/charts/legend.h"
#include "widgets/common/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QtMath>

namespace kinelens {
namespace {

constexpr double margin = 5;
constexpr auto cornerText = "true \\ predicted"_L1;
constexpr double largestCell = 56;

/// It starts well clear of the background, so that a single mistake shows among 120 classes.
ColourScale shareScale(const QPalette& palette, bool right) {
    const QColor strongest = right ? rightColour() : wrongColour();
    const auto tint = [&](double share) { return mixed(palette.color(QPalette::Base), strongest, share); };
    return {.stops = {tint(0.22), tint(0.62), tint(0.8), tint(0.91), strongest}};
}

} // namespace

void ConfusionMatrix::setResults(const Evaluation* evaluation) {
    QList<qsizetype> kept;
    for (qsizetype index = 0; evaluation != nullptr && index < evaluation->classes.size(); ++index)
        if (evaluation->classes[index].tally.clips > 0 ||
            std::ranges::any_of(evaluation->confusion, [&](const auto& row) { return row[index] > 0; }))
            kept << index;

    names_.clear();
    counts_.clear();
    rowTotals_.clear();
    widestName_ = 0;
    for (const qsizetype row : kept) {
        names_ << evaluation->classes[row].actionClass.name;
        rowTotals_ << evaluation->classes[row].tally.clips;
        widestName_ =
            std::max(widestName_, fontMetrics().horizontalAdvance(u"%1  "_s.arg(kept.size()) + names_.last()) + 4);
        QList<qint64>& counts = counts_.emplaceBack();
        for (const qsizetype column : kept)
            counts << evaluation->confusion[row][column];
    }
    // Classes named by numbers would be mixed up with their places in the list.
    namesAreShort_ = std::ranges::all_of(names_, [](const QString& name) { return name.size() <= 3; });
    widestName_ = std::max(widestName_, fontMetrics().horizontalAdvance(cornerText));
    setOffset(offset_);
}

bool ConfusionMatrix::hasRoomForColumnNames() const {
    return height() > 28 * fontMetrics().height();
}

QRectF ConfusionMatrix::gridArea() const {
    const double line = fontMetrics().height();
    const double left = std::min<double>(widestName_, 0.38 * width()) + 2 * margin;
    const double top = hasRoomForColumnNames() ? std::min<double>(widestName_, 0.22 * height()) + margin : line + 2;
    return {QPointF(left, top), QPointF(width() - margin, height() - line - margin)};
}

QSizeF ConfusionMatrix::cellSize() const {
    const QSizeF fitted = gridArea().size() / static_cast<double>(std::max<qsizetype>(1, names_.size()));
    return (fitted * zoom_).boundedTo({largestCell, largestCell}).expandedTo({0.1, 0.1});
}

QRectF ConfusionMatrix::cellArea(qsizetype row, qsizetype column) const {
    const QSizeF cell = cellSize();
    const QPointF place(static_cast<double>(column) * cell.width(), static_cast<double>(row) * cell.height());
    return {gridArea().topLeft() - offset_ + place, cell};
}

void ConfusionMatrix::setOffset(QPointF offset) {
    const QSizeF hidden = (cellSize() * static_cast<double>(names_.size()) - gridArea().size()).expandedTo({0, 0});
    offset_ = {std::clamp(offset.x(), 0.0, hidden.width()), std::clamp(offset.y(), 0.0, hidden.height())};
    update();
}

void ConfusionMatrix::paint(QPainter& painter) const {
    if (names_.isEmpty()) {
        paintMessage(painter, u"Which class is taken for which appears here once a run has finished."_s);
        return;
    }
    paintCells(painter);
    paintHeaders(painter);
    paintLegends(painter);
}

void ConfusionMatrix::paintCells(QPainter& painter) const {
    const QRectF grid = gridArea();
    const QRectF first = cellArea(0, 0);
    const std::array scales{shareScale(palette(), false), shareScale(palette(), true)};
    const double gap = first.height() > 7 ? 1 : 0;
    const bool showsCounts = first.height() >= painter.fontMetrics().ascent();
    painter.save();
    painter.setClipRect(grid);
    painter.fillRect(first.united(cellArea(names_.size() - 1, names_.size() - 1)),
                     palette().color(QPalette::AlternateBase));
    for (qsizetype row = 0; row < names_.size(); ++row)
        for (qsizetype column = 0; column < names_.size(); ++column) {
            const qint64 count = counts_[row][column];
            if (count == 0) continue;
            const QRectF cell = first.translated(static_cast<double>(column) * first.width(),
                                                 static_cast<double>(row) * first.height());
            if (!cell.intersects(grid)) continue;
            const QColor colour =
                scales.at(row == column ? 1 : 0).at(static_cast<double>(count) / static_cast<double>(rowTotals_[row]));
            painter.fillRect(cell.adjusted(0, 0, -gap, -gap), colour);
            const QString text = QString::number(count);
            if (!showsCounts || painter.fontMetrics().horizontalAdvance(text) > cell.width()) continue;
            painter.setPen(qGray(colour.rgb()) > 135 ? Qt::black : Qt::white);
            painter.drawText(cell, Qt::AlignCenter | Qt::TextDontClip, text);
        }
    painter.restore();
}

void ConfusionMatrix::paintHeaders(QPainter& painter) const {
    const QRectF grid = gridArea();
    const QFontMetrics metrics = painter.fontMetrics();
    const QSizeF cell = cellSize();
    const bool namesColumns = hasRoomForColumnNames();
    const double numberWidth =
        metrics.horizontalAdvance(namesAreShort_ ? u"000"_s : QString::number(names_.size())) + 3;
    // Where not every label fits, every few are written.
    const int rowStep = qCeil((metrics.ascent() - 1) / cell.height());
    const int columnStep = qCeil((namesColumns ? metrics.ascent() - 1 : numberWidth) / cell.width());

    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(QRectF(0, 0, grid.left() - margin, grid.top()), Qt::AlignRight | Qt::AlignBottom, cornerText);
    painter.setPen(palette().color(QPalette::Text));
    for (qsizetype index = 0; index < names_.size(); ++index) {
        const QPointF centre = cellArea(index, index).center();
        const QString number = namesAreShort_ ? names_[index] : QString::number(index + 1);
        const auto label = [&](double room) {
            if (namesAreShort_) return QString();
            return metrics.elidedText(names_[index], Qt::ElideRight, static_cast<int>(room - numberWidth - margin));
        };
        if (index % rowStep == 0 && centre.y() > grid.top() && centre.y() < grid.bottom())
            painter.drawText(QRectF(0, centre.y() - 20, grid.left() - margin, 40), Qt::AlignRight | Qt::AlignVCenter,
                             label(grid.left() - margin) + u"  "_s + number);
        if (index % columnStep != 0 || centre.x() < grid.left() || centre.x() > grid.right()) continue;
        if (!namesColumns) {
            painter.drawText(QRectF(centre.x() - 20, 0, 40, grid.top()), Qt::AlignCenter, number);
            continue;
        }
        painter.save();
        painter.translate(centre.x(), grid.top() - margin);
        painter.rotate(-90);
        painter.drawText(QRectF(0, -20, grid.top(), 40), Qt::AlignVCenter,
                         number + u"  "_s + label(grid.top() - margin));
        painter.restore();
    }
}

void ConfusionMatrix::paintLegends(QPainter& painter) const {
    QRectF line(margin, gridArea().bottom() + 2, width(), painter.fontMetrics().height());
    for (const bool right : {true, false})
        line.setLeft(margin + paintLegend(painter, line, palette(),
                                          {.title = right ? u"% of row: right"_s : u"wrong"_s,
                                           .scale = shareScale(palette(), right),
                                           .lowText = u"0"_s,
                                           .highText = u"100"_s},
                                          std::min(80, width() / 12)));
    const QString hint = u"Scroll to zoom, drag to pan"_s;
    if (painter.device() == this && line.left() + painter.fontMetrics().horizontalAdvance(hint) + margin < width())
        painter.drawText(line.adjusted(0, 0, -2 * margin, 0), Qt::AlignRight | Qt::AlignVCenter, hint);
}

std::optional<ChartWidget::Mark> ConfusionMatrix::markAt(QPointF position) const {
    const QRectF grid = gridArea();
    const QPointF inGrid = position - grid.topLeft() + offset_;
    const int row = qFloor(inGrid.y() / cellSize().height()), column = qFloor(inGrid.x() / cellSize().width());
    if (position.y() < grid.top() || position.y() > grid.bottom() || row >= names_.size()) return {};
    if (position.x() < grid.left())
        return Mark{.area = QRectF(0, cellArea(row, 0).top(), grid.left(), cellSize().height()),
                    .description = names_[row] + u": "_s + counted(rowTotals_[row], u"test clip"_s),
                    .query = rowTotals_[row] > 0 ? testClipsOf(names_[row]) : QString()};
    if (position.x() > grid.right() || column >= names_.size()) return {};
    const qint64 count = counts_[row][column];
    return Mark{.area = cellArea(row, column),
                .description = u"%1 taken for %2: "_s.arg(names_[row], names_[column]) +
                               u"%1 of %2"_s.arg(count).arg(rowTotals_[row]),
                .query = count > 0 ? testClipsOf(names_[row]) + u" and prediction = "_s + Query::literal(names_[column])
                                   : QString()};
}

void ConfusionMatrix::wheelEvent(QWheelEvent* event) {
    const QSizeF before = cellSize();
    const double factor = std::pow(1.002, event->angleDelta().y());
    if (factor > 1 && before.height() >= largestCell / 2) return;
    zoom_ = std::max(1.0, zoom_ * factor);
    // The cell under the mouse stays there.
    const QPointF mouse = event->position() - gridArea().topLeft();
    const QPointF inGrid = mouse + offset_;
    setOffset(
        QPointF(inGrid.x() * cellSize().width() / before.width(), inGrid.y() * cellSize().height() / before.height()) -
        mouse);
}

void ConfusionMatrix::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
    ChartWidget::mousePressEvent(event);
}

void ConfusionMatrix::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton)
        setOffset(offset_ + std::exchange(lastMouse_, event->position()) - event->position());
    ChartWidget::mouseMoveEvent(event);
}

void ConfusionMatrix::resizeEvent(QResizeEvent* /*event*/) {
    zoom_ = 1;
    setOffset({});
}

} // namespace kinelens
