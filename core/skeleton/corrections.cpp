#include "core/skeleton/corrections.h"

namespace kinelens {
namespace {

using enum Correction::Kind;

const QStringList kindNames{u"swap"_s, u"join"_s, u"delete"_s, u"main"_s, u"move"_s, u"fill"_s};
constexpr float filledConfidence = 0.75F;

/// One person in one frame.
class Body {
public:
    Body(RecordedSkeletons& recorded, qsizetype frame, qsizetype person)
        : pose_(recorded.skeletons.pose(frame, person)), least_(recorded.leastConfidence) {
        if (!recorded.confidence.empty())
            confidence_ =
                std::span(recorded.confidence).subspan(pose_.data() - recorded.skeletons.points.data(), pose_.size());
    }

    bool shows() const {
        return std::ranges::any_of(std::views::iota(0UZ, pose_.size()), [&](std::size_t joint) {
            return isPresent(pose_[joint]) && (confidence_.empty() || confidence_[joint] > least_);
        });
    }

    void set(std::size_t joint, QVector3D point, float confidence) const {
        pose_[joint] = point;
        if (!confidence_.empty())
            confidence_[joint] = isPresent(point) ? std::max(confidence, std::nextafter(least_, 1e9F)) : 0;
    }

    void clear() const {
        std::ranges::fill(pose_, missingPoint);
        std::ranges::fill(confidence_, 0.0F);
    }

    void swapWith(const Body& other) const {
        std::ranges::swap_ranges(pose_, other.pose_);
        std::ranges::swap_ranges(confidence_, other.confidence_);
    }

private:
    std::span<QVector3D> pose_;
    std::span<float> confidence_;
    float least_;
};

} // namespace

QJsonObject Correction::toJson() const {
    QJsonObject json{{u"do"_s, kindNames.at(static_cast<qsizetype>(kind))}, {u"person"_s, person + 1}};
    if (kind == Swap || kind == Join) json[u"other"] = other + 1;
    if (kind == Move) json[u"joint"] = joint;
    if (frames != RowRange()) json[u"frames"] = QJsonArray{frames.begin, frames.end};
    QJsonArray values;
    for (const QVector3D point : points)
        values << (isPresent(point) ? QJsonArray{point.x(), point.y(), point.z()} : QJsonArray());
    if (!values.isEmpty()) json[u"points"] = values;
    return json;
}

Correction Correction::fromJson(const QJsonObject& json) {
    const qsizetype kind = kindNames.indexOf(json[u"do"].toString());
    if (kind < 0)
        fail(u"The project is damaged: %1 is no correction of tracks."_s.arg(inQuotes(json[u"do"].toString())));
    Correction read{.kind = static_cast<Kind>(kind),
                    .person = json[u"person"].toInt() - qsizetype{1},
                    .other = json[u"other"].toInt(1) - qsizetype{1},
                    .frames = {std::max<qint64>(0, json[u"frames"][0].toInteger()),
                               std::max<qint64>(0, json[u"frames"][1].toInteger(RowRange().end))},
                    .joint = json[u"joint"].toInt()};
    for (const QJsonValue point : json[u"points"].toArray()) {
        const auto axis = [&](int index) { return static_cast<float>(point[index].toDouble(missingValue)); };
        read.points.emplace_back(axis(0), axis(1), axis(2));
    }
    return read;
}

std::vector<Correction> Correction::allOf(const QJsonObject& byId) {
    std::vector<QJsonObject> states;
    for (const QJsonValue state : byId)
        states.push_back(state.toObject());
    std::ranges::stable_sort(states, {}, [](const QJsonObject& state) { return state[u"order"].toInteger(); });
    return {std::from_range, states | std::views::transform(fromJson)};
}

bool Correction::meets(const Correction& another) const {
    if (kind == Main || another.kind == Main) return kind == another.kind;
    const auto concerns = [&](qsizetype who) {
        return who == person || ((kind == Swap || kind == Join) && who == other);
    };
    return std::max(frames.begin, another.frames.begin) < std::min(frames.end, another.frames.end) &&
           (concerns(another.person) || ((another.kind == Swap || another.kind == Join) && concerns(another.other)));
}

QString Correction::describe() const {
    const QString who = u"person %1"_s.arg(person + 1), whoElse = u"person %1"_s.arg(other + 1);
    QString when = u" in frames %1 to %2"_s.arg(frames.begin).arg(frames.end - 1);
    if (frames.end == frames.begin + 1) when = u" in frame %1"_s.arg(frames.begin);
    if (frames == RowRange()) when.clear();
    const QStringList texts{u"swapped %1 and %2"_s.arg(who, whoElse),
                            u"joined %1 to %2"_s.arg(whoElse, who),
                            u"deleted "_s + who,
                            u"made %1 the main one"_s.arg(who),
                            u"moved a joint of "_s + who,
                            u"filled the gap of "_s + who};
    return texts.at(static_cast<qsizetype>(kind)) + when;
}

void Correction::applyTo(RecordedSkeletons& recorded, qint64 first) const {
    Skeletons& skeletons = recorded.skeletons;
    const qsizetype joints = skeletons.joints();
    if (std::min({person, other, qsizetype{joint}}) < 0 || std::max(person, other) >= skeletons.people ||
        joint >= joints || (kind == Move && points.size() != 1) || (kind == Fill && std::ssize(points) != 2 * joints))
        return;
    if (kind == Main || (kind == Join && skeletons.mainPerson == other)) skeletons.mainPerson = person;
    for (qint64 frame = std::max(frames.begin, first); frame < std::min(frames.end, first + skeletons.frames());
         ++frame) {
        const Body body(recorded, frame - first, person), second(recorded, frame - first, other);
        if (kind == Swap || (kind == Join && !body.shows())) body.swapWith(second);
        if (kind == Join) second.clear();
        if (kind == Delete) body.clear();
        if (kind == Move) body.set(joint, points.front(), 1);
        const float share =
            static_cast<float>(frame - frames.begin + 1) / (static_cast<float>(frames.end - frames.begin) + 1);
        for (qsizetype at = 0; kind == Fill && at < joints; ++at)
            body.set(at, points[at] + share * (points[joints + at] - points[at]), filledConfidence);
    }
}

} // namespace kinelens
