#include "core/skeleton/layout.h"

#include "core/files.h"

#include <QFileInfo>
#include <QJsonArray>

namespace kinelens {
namespace {

Layout readLayout(const QString& path) {
    const QJsonObject json = readJsonObject(path);
    Layout layout{.name = QFileInfo(path).completeBaseName()};
    const QJsonArray joints = json[u"joints"].toArray();
    for (const auto joint : joints)
        layout.joints << joint[u"name"].toString();

    const auto indexOf = [&](const QJsonValue& name) {
        const auto index = static_cast<int>(layout.joints.indexOf(name.toString()));
        if (index < 0) fail(u"%1 names %2, which is not one of its joints."_s.arg(path, inQuotes(name.toString())));
        return index;
    };
    for (const auto joint : joints)
        layout.parents.push_back(joint[u"parent"].isString() ? indexOf(joint[u"parent"]) : -1);

    const QJsonValue landmarks = json[u"landmarks"];
    const auto pair = [&](QStringView key) {
        return std::array{indexOf(landmarks[key][0]), indexOf(landmarks[key][1])};
    };
    layout.landmarks = {.centre = indexOf(landmarks[u"centre"]),
                        .pelvis = indexOf(landmarks[u"pelvis"]),
                        .neck = indexOf(landmarks[u"neck"]),
                        .shoulders = pair(u"shoulders"),
                        .hips = pair(u"hips"),
                        .knees = pair(u"knees"),
                        .ankles = pair(u"ankles")};
    return layout;
}

} // namespace

const Registry<Layout>& layouts() {
    static const Registry<Layout> all = [] {
        Registry<Layout> registry(u"skeleton layout"_s, {});
        for (const QString& path : resourceFiles(u"layouts"_s))
            registry.add(readLayout(path));
        return registry;
    }();
    return all;
}

} // namespace kinelens
