#include "core/skeleton/body_parts.h"

#include "core/text.h"

#include <QHash>
#include <QRegularExpression>

namespace kinelens {

QString bodyPartOf(const QString& jointName) {
    static const QRegularExpression word(uR"(\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+)"_s);
    static const QHash<QString, QString> synonyms{{u"hip"_s, u"pelvis"_s},
                                                  {u"hips"_s, u"pelvis"_s},
                                                  {u"midhip"_s, u"pelvis"_s},
                                                  {u"hipcentre"_s, u"pelvis"_s},
                                                  {u"spinebase"_s, u"pelvis"_s},
                                                  {u"spinemid"_s, u"spine"_s},
                                                  {u"spineshoulder"_s, u"shouldercentre"_s}};
    QString side;
    QString part;
    for (const QRegularExpressionMatch& match : word.globalMatch(jointName.section(u':', -1))) {
        const QString text = match.captured().toLower();
        if (side.isEmpty() && (text == u"l" || text == u"left"))
            side = u"left "_s;
        else if (side.isEmpty() && (text == u"r" || text == u"right"))
            side = u"right "_s;
        else
            part += text == u"center" ? u"centre"_s : text;
    }
    return side.isEmpty() ? synonyms.value(part, part) : side + part;
}

QStringList bodyPartsOf(const QStringList& jointNames) {
    QStringList parts;
    for (const QString& name : jointNames)
        parts << bodyPartOf(name);
    return parts;
}

std::optional<Landmarks> findLandmarks(const QStringList& jointNames) {
    const QStringList parts = bodyPartsOf(jointNames);
    const auto first = [&](std::initializer_list<const char*> names, bool sided) -> std::optional<Landmarks::Pair> {
        for (const char* name : names) {
            const auto indexOf = [&](const QString& side) {
                return static_cast<int>(parts.indexOf(sided ? side + name : QString(name)));
            };
            if (const Landmarks::Pair pair{indexOf(u"left "_s), indexOf(u"right "_s)}; pair[0] >= 0 && pair[1] >= 0)
                return pair;
        }
        return {};
    };
    // A rig names a joint after the bone that starts there, so its "shoulder" is the collar bone.
    const auto shoulders = first({"upperarm", "arm", "shoulder"}, true);
    const auto hips = first({"upperleg", "upleg", "thigh", "hip"}, true);
    if (!shoulders || !hips) return {};
    const Landmarks::Pair pelvis = first({"pelvis"}, false).value_or(*hips);
    return Landmarks{.centre = first({"spine"}, false).value_or(pelvis),
                     .pelvis = pelvis,
                     .neck = first({"shouldercentre", "neck"}, false).value_or(*shoulders),
                     .shoulders = *shoulders,
                     .hips = *hips,
                     .knees = first({"knee", "lowerleg", "shin", "calf", "leg"}, true),
                     .ankles = first({"ankle", "foot"}, true)};
}

} // namespace kinelens
