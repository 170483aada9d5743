#include "actions/demo/synthetic_camera.h"

#include "core/base/random.h"
#include "core/video/codecs.h"

#include <QPainter>

namespace kinelens {
namespace {

/// Sizes are given for a picture of this height.
constexpr double usualHeight = 128;

/// A tiled wall, which gives flow something to hold still.
QImage drawRoom(Random& random) {
    constexpr int tile = 20;
    QImage room(syntheticVideoSize, QImage::Format_RGB32);
    QPainter painter(&room);
    const auto hue = static_cast<int>(random.below(360));
    for (int y = 0; y < room.height(); y += tile)
        for (int x = 0; x < room.width(); x += tile)
            painter.fillRect(x, y, tile, tile,
                             QColor::fromHsv(hue, 40, 85 + y / 6 + static_cast<int>(random.below(14))));
    return room;
}

/// A pad or a phone lies in the other hand, and a pen is in the leading one.
void drawProp(QImage& picture, const Skeletons& performance, qsizetype frame, Prop prop, bool leftHanded) {
    const auto hand = [&](bool left) {
        return performance.pose(frame, 0)[performance.layout->joints.indexOf(left ? u"left hand"_s : u"right hand"_s)];
    };
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto drawSlab = [&](QVector3D half, QRgb colour) {
        const QVector3D centre = hand(!leftHanded) + QVector3D(0, 0.02F, 0);
        painter.fillRect(QRectF(inPicture(centre + half, picture.size()), inPicture(centre - half, picture.size())),
                         QColor(colour));
    };
    if (prop == Prop::Phone) {
        drawSlab({0.042F, 0.078F, 0}, 0x14161A);
        drawSlab({0.028F, 0.058F, 0}, 0x3FB6F2);
    }
    if (prop != Prop::Pen) return;
    drawSlab({0.07F, 0.045F, 0}, 0xFAFAF2);
    const QVector3D slant(leftHanded ? -0.03F : 0.03F, 0.05F, 0);
    painter.setPen(QPen(QColor(0xD92B1F), 1.4 * picture.height() / usualHeight, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(inPicture(hand(leftHanded) - 0.6F * slant, picture.size()),
                     inPicture(hand(leftHanded) + 2 * slant, picture.size()));
}

} // namespace

QPointF inPicture(QVector3D point, QSize picture) {
    const double focalPixels = 180 * picture.height() / usualHeight;
    return QPointF(picture.width(), picture.height()) / 2 - point.toPointF() * focalPixels / point.z();
}

void drawBody(QImage& picture, const Skeletons& performance, qsizetype frame, QRgb body, QRgb arms) {
    static const QRegularExpression arm(u"elbow|wrist|hand|thumb"_s), trunk(u"spine|head"_s);
    const Pose pose = performance.pose(frame, 0);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const bool ofArms : {false, true})
        for (const auto [from, to] : performance.layout->lines()) {
            const QString names = performance.layout->joints[from] + performance.layout->joints[to];
            if (names.contains(arm) != ofArms) continue;
            const double width = (names.contains(trunk) ? 11 : 7 - 3 * int{ofArms}) * picture.height() / usualHeight;
            painter.setPen(QPen(QColor(ofArms ? arms : body), width, Qt::SolidLine, Qt::RoundCap));
            painter.drawLine(inPicture(pose[from], picture.size()), inPicture(pose[to], picture.size()));
        }
}

QByteArray filmVideo(const Skeletons& performance, std::uint64_t seed, Prop prop, bool leftHanded) {
    Random random{seed};
    const QImage room = drawRoom(random);
    const QRgb clothes = QColor::fromHsv(static_cast<int>(random.below(360)), 150, 200).rgb();
    return loadCodecs().encode(performance.frames(), 30, [&](qsizetype frame) {
        QImage picture = room;
        drawBody(picture, performance, frame, clothes, 0xEED9C4);
        drawProp(picture, performance, frame, prop, leftHanded);
        return picture;
    });
}

} // namespace kinelens
