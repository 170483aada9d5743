#include "core/streams/mask.h"

#include "core/skeleton/body_parts.h"

namespace kinelens {

bool Hidden::coversJoint(const QString& jointName) const {
    static const QString hand = u"wrist|hand|thumb|finger|index|pinky"_s;
    static const QHash<QString, QRegularExpression> groups{
        {u"hand"_s, QRegularExpression(hand)},
        {u"arm"_s, QRegularExpression(hand + u"|elbow|forearm|lowerarm"_s)},
        {u"leg"_s, QRegularExpression(u"knee|ankle|foot|toe|heel|shin|calf|\\b(lower)?leg"_s)},
        {u"head"_s, QRegularExpression(u"head|nose|eye|\\bear|mouth"_s)}};
    if (bodyPart.isEmpty()) return area.isNull();
    if (bodyPart.startsWith(u'=')) return bodyPart.mid(1) == jointName;
    const QString joint = bodyPartOf(jointName), wanted = bodyPartOf(bodyPart);
    const QString side = wanted.section(u' ', 0, -2), part = wanted.section(u' ', -1);
    if (!side.isEmpty() && !joint.startsWith(side + u' ')) return false;
    const auto group = groups.constFind(part.endsWith(u's') ? part.chopped(1) : part);
    return group != groups.cend() ? joint.contains(*group) : joint.section(u' ', -1).startsWith(part);
}

QRectF Hidden::inPicture() const {
    if (!bodyPart.isEmpty()) return {};
    return area.isNull() ? QRectF(0, 0, 1, 1) : area;
}

QStringList Mask::bodyParts() {
    return {u"left hand"_s, u"right hand"_s, u"hands"_s, u"left arm"_s,
            u"right arm"_s, u"arms"_s,       u"head"_s,  u"legs"_s};
}

Mask Mask::parse(const QString& text) {
    static const QString number = uR"((\d*\.?\d+))"_s;
    static const QRegularExpression item(
        uR"((?i)\A(?:area %1 %1 %1 %1|(\pL.*?))??(?:(?:\A| at | )%1 ?s? ?(?:-|–|to) ?%1 ?s)?\z)"_s.arg(number));
    Mask mask;
    for (const QString& part : text.split(u',')) {
        if (part.trimmed().isEmpty()) continue;
        const QRegularExpressionMatch match = item.match(part.simplified());
        const auto at = [&](int group) { return match.captured(group).toDouble(); };
        Hidden& hidden =
            mask.items.emplaceBack(Hidden{.bodyPart = match.captured(5), .area = {at(1), at(2), at(3), at(4)}});
        if (match.hasCaptured(6))
            hidden.span = {qRound64(1e6 * std::min(at(6), 1e9)), qRound64(1e6 * std::min(at(7), 1e9))};
        if (!match.hasMatch() || hidden.span.end <= hidden.span.begin || hidden.bodyPart.startsWith(u"area") ||
            (match.hasCaptured(1) && (hidden.area.isEmpty() || std::max(at(1), at(2)) >= 1)))
            refuse(
                u"%1 is not a body part such as left hand, a span such as 1-2.5s, or area X Y WIDTH HEIGHT in shares "
                u"of the picture."_s.arg(inQuotes(part.trimmed())));
    }
    return mask;
}

Mask Mask::onClockOf(const StreamInfo& stream) const {
    Mask moved = *this;
    for (Hidden& hidden : moved.items)
        if (hidden.span != TimeRange())
            hidden.span = {stream.toStreamTime(hidden.span.begin), stream.toStreamTime(hidden.span.end)};
    return moved;
}

bool Mask::covers(qint64 timeUs, QPointF place) const {
    return std::ranges::any_of(
        items, [&](const Hidden& hidden) { return hidden.coversTime(timeUs) && hidden.inPicture().contains(place); });
}

} // namespace kinelens
