#include "viz/events/picture_column.h"

#include "viz/colours.h"

#include <QPainter>

namespace kinelens {
namespace {

constexpr int titleHeight = 15;
constexpr int margin = 3;

struct Picture {
    QString title;
    QImage image;
};

int pictureCount(const PictureColumn& column) {
    return 2 + (column.content.isFiltered ? 1 : 0) + (column.content.pictures.empty() ? 0 : 1) +
           (column.explanation.partsAsPicture.isEmpty() ? 0 : 1);
}

/// The size of each picture, in this many columns.
QSize pictureSize(const PictureColumn& column, QSize room, int columns) {
    const int rows = (pictureCount(column) + columns - 1) / columns;
    const QSize cell(room.width() / columns - 2 * margin, room.height() / rows - titleHeight - margin);
    return column.content.sensor.scaled(cell.expandedTo({1, 1}), Qt::KeepAspectRatio).expandedTo({1, 1});
}

int columnsWithin(const PictureColumn& column, QSize room) {
    return pictureSize(column, room, 2).width() > pictureSize(column, room, 1).width() ? 2 : 1;
}

QImage activationOf(const Explanation& explanation, std::span<const Event> slab, PictureSize size) {
    const ColourScale scale = attentionScale(explanation.parts);
    QImage map(explanation.partsAsPicture, QImage::Format_RGB32);
    for (int at = 0; const float weight : explanation.parts) {
        map.setPixelColor(at % map.width(), at / map.width(), std::isnan(weight) ? QColor(Qt::gray) : scale.at(weight));
        ++at;
    }
    CountPicture counts(size);
    counts.add(slab);
    QImage lit = counts.paint({.background = Qt::black, .off = Qt::white, .on = Qt::white}, counts.fullCount());
    QPainter painter(&lit);
    painter.setCompositionMode(QPainter::CompositionMode_Screen);
    painter.drawImage(lit.rect(), map);
    painter.end();
    return lit;
}

QList<Picture> picturesOf(const PictureColumn& column, qint64 timeUs, QSize room) {
    const EventContent& content = column.content;
    const TimeRange range = content.slabAt(timeUs);
    const std::span slab = within(content.kept, range);
    const PictureSize size{.sensor = content.sensor, .room = 2 * room};
    QList<Picture> pictures;
    CountPicture counts(size);
    counts.add(slab);
    const int full = counts.fullCount(); // for both, so that they compare
    const auto addCounts = [&](const QString& name) {
        pictures.prepend({u"%1, 0 to %2"_s.arg(name).arg(full), counts.paint(column.colours, full)});
    };
    addCounts(content.isFiltered ? u"After"_s : u"Count"_s);
    if (content.isFiltered) {
        counts.add(within(content.removed, range));
        addCounts(u"Before"_s);
    }
    pictures << Picture{u"Time surface"_s, timeSurface(slab, range.end, content.slabUs / 2 + 1, size, column.colours)};
    if (const CameraFrame* frame = content.pictureAt(range.end)) pictures << Picture{u"Frame"_s, frame->picture};
    if (!column.explanation.partsAsPicture.isEmpty())
        pictures << Picture{u"Activation"_s, activationOf(column.explanation, slab, size)};
    return pictures;
}

} // namespace

int PictureColumn::widthWithin(QSize view) const {
    const QSize room(view.width() * (pictureCount(*this) > 2 ? 44 : 34) / 100, view.height());
    const int columns = columnsWithin(*this, room);
    return std::min(room.width(), columns * std::max(80, pictureSize(*this, room, columns).width() + 2 * margin));
}

QImage PictureColumn::paint(qint64 timeUs, QSize size, double pixelRatio) const {
    const int columns = columnsWithin(*this, size);
    const QSize each = pictureSize(*this, size, columns);
    QImage image(size * pixelRatio, QImage::Format_RGBX8888);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(colours.background);
    QPainter painter(&image);
    QFont font = painter.font();
    font.setPixelSize(11);
    painter.setFont(font);
    for (int index = 0; const auto& [title, picture] : picturesOf(*this, timeUs, each * pixelRatio)) {
        const QRect place(QPoint(index % columns * (size.width() / columns) + margin,
                                 index / columns * (each.height() + titleHeight + margin) + titleHeight),
                          each);
        ++index;
        painter.setRenderHint(QPainter::SmoothPixmapTransform, 2 * picture.width() > place.width() * pixelRatio);
        painter.drawImage(place, picture);
        painter.setPen(mixed(colours.background, text, 0.25));
        painter.drawRect(place.adjusted(-1, -1, 0, 0));
        painter.setPen(mixed(colours.background, text, 0.75));
        painter.drawText(place.left(), place.top() - 4,
                         painter.fontMetrics().elidedText(title, Qt::ElideRight, size.width() / columns - margin));
    }
    painter.end();
    return image;
}

} // namespace kinelens
