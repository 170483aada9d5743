#include "core/skeleton/layout.h"

#include "core/files.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

#include <map>
#include <mutex>

namespace kinelens {
namespace {

QJsonObject definitionOf(const Layout& layout) {
    QJsonArray joints;
    for (int joint = 0; joint < layout.jointCount(); ++joint) {
        QJsonObject entry{{u"name"_s, layout.joints[joint]}};
        if (layout.parents[joint] >= 0) entry[u"parent"] = layout.joints[layout.parents[joint]];
        joints << entry;
    }
    QJsonArray links;
    for (const auto [from, to] : layout.links)
        links << QJsonArray{layout.joints[from], layout.joints[to]};
    return {{u"joints"_s, joints}, {u"links"_s, links}};
}

void checkJointNames(const QStringList& joints) {
    if (joints.isEmpty() || joints.size() > mostJoints)
        fail(u"It has %1, and a skeleton can have from 1 to %2."_s.arg(counted(joints.size(), u"joint"_s))
                 .arg(mostJoints));
    for (qsizetype joint = 0; joint < joints.size(); ++joint) {
        if (joints[joint].isEmpty()) fail(u"Its joint %1 has no name."_s.arg(joint));
        if (joints.indexOf(joints[joint]) < joint) fail(u"It has two joints named %1."_s.arg(inQuotes(joints[joint])));
    }
}

Layout parse(const QString& name, const QJsonObject& definition) {
    Layout layout{.name = name};
    const QJsonArray joints = definition[u"joints"].toArray();
    for (const QJsonValue joint : joints)
        layout.joints << joint[u"name"].toString(joint.toString());
    checkJointNames(layout.joints);
    const auto indexOf = [&](const QJsonValue& joint) {
        const auto index = static_cast<int>(layout.joints.indexOf(joint.toString()));
        if (index < 0)
            fail(u"It names %1, which is not one of its joints."_s.arg(inQuotes(joint.toVariant().toString())));
        return index;
    };
    for (const QJsonValue joint : joints) {
        const QJsonValue parent = joint[u"parent"];
        layout.parents.push_back(parent.isUndefined() || parent.isNull() ? -1 : indexOf(parent));
    }
    for (const QJsonValue link : definition[u"links"].toArray())
        layout.links.push_back({indexOf(link[0]), indexOf(link[1])});
    for (int joint = 0; joint < layout.jointCount(); ++joint)
        for (int above = joint, steps = 0; above >= 0; above = layout.parents[above])
            if (++steps > layout.jointCount())
                fail(u"The parents of %1 go round in a circle."_s.arg(inQuotes(layout.joints[joint])));
    layout.landmarks = findLandmarks(layout.joints);
    return layout;
}

QByteArray compact(const QJsonObject& definition) {
    return QJsonDocument(definition).toJson(QJsonDocument::Compact);
}

const Layout& kept(const QString& name, const QJsonObject& definition) {
    static std::mutex mutex;
    static std::map<std::pair<QString, QByteArray>, Layout> all;
    const std::pair key(name, compact(definition));
    const std::scoped_lock lock(mutex);
    if (!all.contains(key)) all.emplace(key, parse(name, definition));
    return all.at(key);
}

Layout readLayout(const QString& path) {
    const QJsonObject definition = readJsonObject(path);
    auto layout = attempt([&] { return parse(QFileInfo(path).completeBaseName(), definition); });
    if (!layout) fail(u"%1 is not a layout. %2"_s.arg(path, layout.error().message));
    layout->builtIn = path.startsWith(u':');
    return *layout;
}

} // namespace

std::vector<std::array<int, 2>> Layout::lines() const {
    std::vector<std::array<int, 2>> all;
    for (int joint = 0; joint < jointCount(); ++joint)
        if (parents[joint] >= 0) all.push_back({parents[joint], joint});
    all.append_range(links);
    return all;
}

QStringList Layout::namesOf(const std::vector<int>& indices) const {
    QStringList names;
    for (const int joint : indices)
        names << joints.value(joint);
    return names;
}

QJsonObject Layout::reference() const {
    QJsonObject keys{{u"layout"_s, name}};
    if (!builtIn) keys[u"layout_definition"] = definitionOf(*this);
    return keys;
}

const Registry<Layout>& layouts() {
    static const Registry<Layout> all = [] {
        Registry<Layout> registry(u"skeleton layout"_s, {});
        for (const QString& path : resourceFiles(u"layouts"_s)) {
            // Projects name a built-in layout and no more, so nothing may take its place.
            if (!path.startsWith(u':') && QFileInfo::exists(u":/kinelens/layouts/"_s + QFileInfo(path).fileName()))
                fail(u"%1 has the name of a built-in layout. Give it another."_s.arg(path));
            registry.add(readLayout(path));
        }
        return registry;
    }();
    return all;
}

const Layout& layoutNamed(const QString& nameOrPath) {
    if (layouts().find(nameOrPath) != nullptr || !QFileInfo(nameOrPath).isFile()) return layouts().get(nameOrPath);
    return layoutOf(readLayout(nameOrPath).reference());
}

const Layout& layoutOf(const QJsonObject& keys) {
    const QString name = keys[u"layout"].toString();
    const QJsonValue definition = keys[u"layout_definition"];
    return definition.isObject() ? kept(name, definition.toObject()) : layouts().get(name);
}

const Layout& ownLayout(const QStringList& joints, const std::vector<int>& parents,
                        const std::vector<std::array<int, 2>>& links) {
    checkJointNames(joints);
    Layout layout{.joints = joints, .parents = parents, .links = links};
    layout.parents.resize(joints.size(), -1);
    const QJsonObject definition = definitionOf(layout);
    const QByteArray hash = QCryptographicHash::hash(compact(definition), QCryptographicHash::Sha256);
    return kept(u"%1-joints-"_s.arg(joints.size()) + hash.first(3).toHex(), definition);
}

} // namespace kinelens
