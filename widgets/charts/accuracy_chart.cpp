#include "widgets/charts/accuracy_chart.h"

#include "core/text.h"
#include "viz/colours.h"
#include "widgets/common/theme.h"

#include <QPainter>

namespace kinelens {
namespace {

constexpr double margin = 6;

} // namespace

void AccuracyChart::setResults(const Evaluation* evaluation, const Evaluation* comparison, bool reorder) {
    const QStringList placesBefore = classNames();
    bars_.clear();
    for (qsizetype index = 0; evaluation != nullptr && index < evaluation->classes.size(); ++index) {
        const auto& [actionClass, tally] = evaluation->classes[index];
        if (tally.clips == 0) continue;
        Bar& bar = bars_.emplaceBack(Bar{.name = actionClass.name, .tally = tally, .classIndex = index});
        if (const qsizetype other = evaluation->mostConfusedWith(index); other >= 0)
            bar.takenFor = evaluation->classes[other].actionClass.name;
        for (const ClassResult& other : comparison != nullptr ? comparison->classes : QList<ClassResult>())
            if (other.actionClass.id == actionClass.id && other.tally.clips > 0) bar.compared = other.tally;
    }
    overall_ = evaluation != nullptr ? evaluation->overall.accuracy() : 0;
    sortBars();
    if (!reorder)
        std::ranges::stable_sort(
            bars_, {}, [&](const Bar& bar) { return static_cast<std::size_t>(placesBefore.indexOf(bar.name)); });
    setMinimumHeight(static_cast<int>(bars_.size() * (fontMetrics().height() + 2)) + 4);
    update();
}

void AccuracyChart::setOrder(Order order) {
    order_ = order;
    sortBars();
    update();
}

void AccuracyChart::sortBars() {
    std::ranges::sort(bars_, {}, &Bar::classIndex);
    std::ranges::stable_sort(bars_, [this](const Bar& left, const Bar& right) {
        switch (order_) {
        case Order::WorstFirst:
            return left.tally.accuracy() < right.tally.accuracy();
        case Order::BestFirst:
            return left.tally.accuracy() > right.tally.accuracy();
        case Order::Name:
            return naturalLess(left.name, right.name);
        case Order::Clips:
            return left.tally.clips > right.tally.clips;
        default:
            return false;
        }
    });
}

QStringList AccuracyChart::classNames() const {
    QStringList names;
    for (const Bar& bar : bars_)
        names << bar.name;
    return names;
}

QRectF AccuracyChart::rowArea(qsizetype row) const {
    const double rowHeight =
        std::floor(std::min(2.0 * fontMetrics().height(), (height() - 4.0) / static_cast<double>(bars_.size())));
    return {0, 2 + static_cast<double>(row) * rowHeight, static_cast<double>(width()), rowHeight};
}

void AccuracyChart::paint(QPainter& painter) const {
    if (bars_.isEmpty()) {
        paintMessage(painter, u"Each class's accuracy appears here once a run has finished."_s);
        return;
    }
    const QFontMetrics metrics = painter.fontMetrics();
    const auto countText = [](const Tally& tally) { return u"%1/%2"_s.arg(tally.correct).arg(tally.clips); };
    double nameWidth = 0, countWidth = 0;
    for (const Bar& bar : bars_) {
        nameWidth = std::max<double>(nameWidth, metrics.horizontalAdvance(bar.name) + 2);
        countWidth = std::max<double>(countWidth, metrics.horizontalAdvance(countText(bar.tally)));
    }
    nameWidth = std::min(nameWidth, 0.4 * width());
    const double figuresWidth = metrics.horizontalAdvance(u"100%"_s) + countWidth + 2 * margin;

    for (qsizetype row = 0; row < bars_.size(); ++row) {
        const Bar& bar = bars_[row];
        const QRectF area = rowArea(row).adjusted(margin, 0, -margin, 0);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QRectF(area.topLeft(), QSizeF(nameWidth, area.height())), Qt::AlignRight | Qt::AlignVCenter,
                         metrics.elidedText(bar.name, Qt::ElideRight, static_cast<int>(nameWidth)));
        painter.drawText(area.adjusted(0, 0, -countWidth - margin, 0), Qt::AlignRight | Qt::AlignVCenter,
                         u"%1%"_s.arg(qRound(100 * bar.tally.accuracy())));
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, countText(bar.tally));
        const double inset = std::round(0.17 * area.height());
        paintBar(painter, bar, area.adjusted(nameWidth + margin, inset, -figuresWidth, -inset));
    }
}

void AccuracyChart::paintBar(QPainter& painter, const Bar& bar, const QRectF& track) const {
    const auto xOf = [&](double share) { return track.left() + share * track.width(); };
    const QColor base = palette().color(QPalette::Base), text = palette().color(QPalette::Text);
    painter.fillRect(track, mixed(base, text, 0.07));
    painter.fillRect(QRectF(track.topLeft(), QPointF(xOf(bar.tally.accuracy()), track.bottom())),
                     bar.tally.accuracy() < overall_ ? wrongColour() : rightColour());

    const auto [low, high] = bar.tally.interval();
    const double middle = std::floor(track.center().y());
    painter.setPen(text);
    painter.drawLine(QLineF(xOf(low), middle, xOf(high), middle));
    for (const double end : {low, high})
        painter.drawLine(QLineF(xOf(end), middle - 2, xOf(end), middle + 2));

    if (!bar.compared) return;
    const QPointF centre(xOf(bar.compared->accuracy()), middle + 0.5);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(base);
    painter.drawPolygon(QPolygonF({{0, -4.5}, {4.5, 0}, {0, 4.5}, {-4.5, 0}}).translated(centre));
    painter.restore();
}

std::optional<ChartWidget::Mark> AccuracyChart::markAt(QPointF position) const {
    for (qsizetype row = 0; row < bars_.size(); ++row) {
        if (!rowArea(row).contains(position)) continue;
        const Bar& bar = bars_[row];
        QString description = bar.name + u": "_s + bar.tally.describe();
        if (!bar.takenFor.isEmpty()) description += u"\nMost often taken for "_s + bar.takenFor;
        if (bar.compared) description += u"\nThe compared run: "_s + bar.compared->describe();
        return Mark{.area = rowArea(row), .description = description, .query = testClipsOf(bar.name)};
    }
    return {};
}

} // namespace kinelens
