#include "core/text.h"
#include "viz/colours.h"
#include "widgets/charts/table_chart.h"
#include "widgets/common/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace kinelens {
namespace {

/// A map. Each group's name stands amid its points, since no palette has sixty colours that can be told apart. A drag
/// draws a lasso.
class PointChart final : public TableChart {
public:
    explicit PointChart(const Table& source) : TableChart(source) {
        QMap<QString, QList<qsizetype>> members;
        for (qsizetype row = 0; row < source.rows.size(); ++row) {
            places_ << QPointF(valueAt(row, plot().x), valueAt(row, plot().y.at(0)));
            members[source.text(row, plot().y.at(1))] << row;
            crossed_ << (source.text(row, plot().y.at(2)) == u"no");
        }
        const QRectF bounds = places_.boundingRect().adjusted(-0.01, -0.01, 0.01, 0.01);
        for (QPointF& place : places_)
            place = {(place.x() - bounds.left()) / bounds.width(), (place.y() - bounds.top()) / bounds.height()};
        if (members.contains(u"yes"_s))
            members.insert({}, members.value({})); // so that "no" comes second, and is orange
        for (auto [name, rows] : members.asKeyValueRange()) {
            const auto median = [&](qreal (QPointF::*axis)() const) {
                std::ranges::sort(rows, {}, [&](qsizetype row) { return (places_[row].*axis)(); });
                return rows.isEmpty() ? 0 : (places_[rows[rows.size() / 2]].*axis)();
            };
            groups_ << Group{name, {median(&QPointF::x), median(&QPointF::y)}, rows};
        }
    }

    QSize sizeHint() const override { return {900, 700}; }
    QRectF rowArea(qsizetype row) const override { return {placed(places_[row]) - QPointF(5, 5), QSizeF(10, 10)}; }

    void paint(QPainter& painter) const override {
        // Thousands of antialiased points are too slow to draw at each move of the mouse.
        if (painter.device() != this) {
            paintMap(painter);
            return;
        }
        if (picture_.size() != size() * devicePixelRatio() ||
            picture_.pixelColor(0, 0) != palette().color(QPalette::Base)) {
            picture_ = QImage(size() * devicePixelRatio(), QImage::Format_RGB32);
            picture_.setDevicePixelRatio(devicePixelRatio());
            picture_.fill(palette().color(QPalette::Base));
            QPainter inner(&picture_);
            inner.setFont(font());
            paintMap(inner);
        }
        painter.drawImage(0, 0, picture_);
        painter.setPen(QPen(palette().color(QPalette::Text), 1, Qt::DashLine));
        painter.drawPolygon(lasso_);
    }

protected:
    std::optional<Mark> markAt(QPointF position) const override {
        const auto distance = [&](QPointF place) { return (placed(place) - position).manhattanLength(); };
        const auto nearest = std::ranges::min_element(places_, {}, distance);
        return distance(*nearest) < 8 ? std::optional(markOf(nearest - places_.begin())) : std::nullopt;
    }

    void mousePressEvent(QMouseEvent* event) override {
        lasso_.clear();
        TableChart::mousePressEvent(event);
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        if (event->buttons() == Qt::LeftButton) lasso_ << event->position();
        TableChart::mouseMoveEvent(event);
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        QStringList clips;
        for (qsizetype row = 0; row < places_.size(); ++row)
            if (lasso_.containsPoint(placed(places_[row]), Qt::WindingFill)) clips << table().rows[row].clips;
        if (clips.isEmpty())
            TableChart::mouseReleaseEvent(event);
        else
            Q_EMIT clipsListed(clips);
    }

private:
    struct Group {
        QString name;
        QPointF middle;
        QList<qsizetype> rows;
    };

    QPointF placed(QPointF place) const { return {10 + place.x() * (width() - 20), 10 + place.y() * (height() - 20)}; }

    void paintMap(QPainter& painter) const {
        painter.setRenderHint(QPainter::Antialiasing);
        const double radius = places_.size() > 2000 ? 1.5 : 2.5;
        for (const bool crosses : {false, true})
            for (int index = 0; const Group& group : groups_) {
                const QColor colour =
                    groups_.size() <= 5
                        ? seriesColour(index, themeIsDark())
                        : QColor::fromHsl(index * 137 % 360, 190, (themeIsDark() ? 140 : 85) + index % 3 * 22);
                ++index;
                painter.setPen(crosses ? QPen(colour, 1.6) : QPen(Qt::NoPen));
                painter.setBrush(colour);
                for (const qsizetype row : group.rows) {
                    const QPointF at = placed(places_[row]), down(radius + 1, radius + 1), up(down.x(), -down.y());
                    if (crosses && crossed_[row])
                        painter.drawLines({QLineF(at - down, at + down), QLineF(at - up, at + up)});
                    if (!crosses && !crossed_[row]) painter.drawEllipse(at, radius, radius);
                }
            }
        painter.setBrush(Qt::NoBrush);
        painter.setPen(palette().color(QPalette::Text));
        QRegion taken;
        for (const Group& group : groups_) {
            const QString name =
                fontMetrics().elidedText(group.name, Qt::ElideRight, 20 * fontMetrics().averageCharWidth());
            QRect box({}, fontMetrics().size(0, name));
            box.moveCenter(placed(group.middle).toPoint() - QPoint(0, box.height()));
            box.moveTo(std::clamp(box.x(), 1, std::max(1, width() - box.width())), std::max(1, box.y()));
            if (name.isEmpty() || taken.intersects(box)) continue;
            taken += box;
            QColor veil = palette().color(QPalette::Base);
            veil.setAlpha(170);
            painter.fillRect(box, veil);
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, name);
        }
    }

    QPolygonF places_; ///< From 0 to 1.
    QList<bool> crossed_;
    QList<Group> groups_;
    QPolygonF lasso_;
    mutable QImage picture_;
};

} // namespace

std::unique_ptr<TableChart> makePointChart(const Table& table) {
    return std::make_unique<PointChart>(table);
}

} // namespace kinelens
