#include "core/skeleton/conversion.h"

#include "core/files.h"

#include <QJsonArray>

#include <mutex>

namespace kinelens {
namespace {

/// For each body part, its recipes, the best first. A user's tables come before the built-in one.
QHash<QString, QList<QJsonObject>> readRecipes() {
    QHash<QString, QList<QJsonObject>> recipes;
    for (const QString& path : resourceFiles(u"conversions"_s)) {
        const QJsonObject joints = readJsonObject(path)[u"joints"].toObject();
        for (const QString& name : joints.keys()) {
            QList<QJsonObject>& known = recipes[bodyPartOf(name)];
            qsizetype place = path.startsWith(u':') ? known.size() : 0;
            for (const QJsonValue recipe : joints[name].toArray())
                known.insert(place++, recipe.toObject());
        }
    }
    return recipes;
}

QString mirrored(const QString& part) {
    if (part.startsWith(u"left ")) return u"right "_s + part.sliced(5);
    return part.startsWith(u"right ") ? u"left "_s + part.sliced(6) : part;
}

} // namespace

class Conversion::Inventor {
public:
    Inventor(const Layout& from, const Layout& to) : parts_(bodyPartsOf(from.joints)), target_(to.name) {}

    qsizetype indexOf(const QString& part) const { return parts_.indexOf(part); }

    /// Empty if no recipe leads to it. The tables give the left side, and the right is its mirror image.
    Blend blendFor(const QString& part) {
        static const QHash<QString, QList<QJsonObject>> recipes = readRecipes();
        if (indexOf(part) >= 0) return {{static_cast<int>(indexOf(part)), 1.0F}};
        if (underWay_.contains(part)) return {};
        underWay_ << part;
        const bool isMirrored = part.startsWith(u"right ") && !recipes.contains(part);
        Blend blend;
        for (const QJsonObject& recipe : recipes.value(isMirrored ? mirrored(part) : part))
            if (blend.empty() && (!recipe.contains(u"for") || recipe[u"for"].toArray().contains(target_)))
                blend = follow(recipe[u"from"].toObject(), isMirrored);
        underWay_.removeLast();
        return blend;
    }

private:
    Blend follow(const QJsonObject& weights, bool isMirrored) {
        Blend blend;
        for (const QString& name : weights.keys()) {
            const Blend ingredient = blendFor(isMirrored ? mirrored(bodyPartOf(name)) : bodyPartOf(name));
            if (ingredient.empty()) return {};
            for (const auto& [joint, weight] : ingredient)
                blend[joint] += weight * static_cast<float>(weights[name].toDouble());
        }
        return blend;
    }

    QStringList parts_;
    QString target_;
    QStringList underWay_;
};

const Conversion* Conversion::between(const Layout& from, const Layout& to) {
    static std::mutex mutex;
    static std::map<std::pair<const Layout*, const Layout*>, Conversion> known;
    const std::scoped_lock lock(mutex);
    if (!known.contains({&from, &to})) {
        Conversion made;
        made.from_ = &from;
        made.to_ = &to;
        Inventor inventor(from, to);
        for (int joint = 0; joint < to.jointCount(); ++joint) {
            const auto namesake = static_cast<int>(from.joints.indexOf(to.joints[joint]));
            const QString part = bodyPartOf(to.joints[joint]);
            made.joints_.push_back(namesake >= 0 ? Blend{{namesake, 1.0F}} : inventor.blendFor(part));
            if (namesake < 0 && inventor.indexOf(part) < 0) made.invented_.push_back(joint);
        }
        known.emplace(std::pair(&from, &to), std::move(made));
    }
    const Conversion& conversion = known.at({&from, &to});
    return std::ranges::any_of(conversion.joints_, &Blend::empty) ? nullptr : &conversion;
}

std::vector<int> Conversion::sourceJoints() const {
    std::vector<int> sources;
    sources.reserve(joints_.size());
    for (const Blend& blend : joints_)
        sources.push_back(std::ranges::max_element(blend, {}, &Blend::value_type::second)->first);
    return sources;
}

Skeletons Conversion::of(const Skeletons& skeletons) const {
    if (from_ == to_) return skeletons;
    Skeletons converted{.layout = to_,
                        .people = skeletons.people,
                        .coordinates = skeletons.coordinates,
                        .mainPerson = skeletons.mainPerson};
    for (int joint = 0; joint < to_->jointCount(); ++joint)
        if (std::ranges::contains(invented_, joint) ||
            std::ranges::contains(skeletons.invented, joints_[joint].begin()->first))
            converted.invented.push_back(joint);
    converted.points.reserve(skeletons.frames() * skeletons.people * joints_.size());
    for (const auto pose : skeletons.points | std::views::chunk(from_->jointCount()))
        for (const Blend& blend : joints_) {
            QVector3D& point = converted.points.emplace_back();
            for (const auto& [joint, weight] : blend)
                point += weight * pose[joint];
        }
    return converted;
}

std::vector<float> Conversion::ofConfidence(const std::vector<float>& confidence) const {
    std::vector<float> converted;
    for (const auto pose : confidence | std::views::chunk(from_->jointCount()))
        for (const Blend& blend : joints_)
            converted.push_back(std::ranges::min(blend | std::views::keys |
                                                 std::views::transform([&](int joint) { return pose[joint]; })));
    return converted;
}

} // namespace kinelens
