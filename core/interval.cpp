#include "core/interval.h"

#include <QJsonArray>

namespace kinelens {
namespace {

const QStringList originNames{u"file"_s, u"person"_s, u"model"_s};

constexpr std::array<std::pair<QLatin1StringView, QString Interval::*>, 6> texts{{
    {"tier"_L1, &Interval::tier},
    {"label"_L1, &Interval::label},
    {"person"_L1, &Interval::person},
    {"text"_L1, &Interval::text},
    {"note"_L1, &Interval::note},
    {"model"_L1, &Interval::model},
}};

} // namespace

QString nameOf(Origin origin) {
    return originNames.at(static_cast<qsizetype>(origin));
}

Origin originNamed(const QString& name) {
    return static_cast<Origin>(std::max<qsizetype>(0, originNames.indexOf(name)));
}

QJsonObject Interval::toJson() const {
    QJsonObject json{{u"begin_us"_s, beginUs}, {u"end_us"_s, endUs}};
    for (const auto& [key, member] : texts)
        if (!(this->*member).isEmpty()) json[key] = this->*member;
    if (!fields.isEmpty()) json[u"fields"] = fields;
    if (isProposal) json[u"proposal"] = true;
    if (score) json[u"score"] = *score;
    if (awaitedFrames)
        json[u"frames"] = QJsonArray{awaitedFrames->begin, awaitedFrames->end, awaitedFrames->numbersPerSecond};
    return json;
}

Interval Interval::fromJson(const QJsonObject& json) {
    Interval interval{.beginUs = json[u"begin_us"].toInteger(),
                      .endUs = json[u"end_us"].toInteger(),
                      .fields = json[u"fields"].toObject(),
                      .isProposal = json[u"proposal"].toBool()};
    for (const auto& [key, member] : texts)
        interval.*member = json[key].toString();
    if (json[u"score"].isDouble()) interval.score = json[u"score"].toDouble();
    if (const QJsonValue frames = json[u"frames"]; frames.isArray())
        interval.awaitedFrames = {frames[0].toInteger(), frames[1].toInteger(), frames[2].toDouble()};
    return interval;
}

} // namespace kinelens
