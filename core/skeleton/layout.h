#pragma once

#include "core/registry.h"
#include "core/skeleton/body_parts.h"

#include <QJsonObject>

#include <vector>

namespace kinelens {

inline constexpr qsizetype mostJoints = 1000;

/// The joints of one kind of skeleton, and how they connect. Layouts last as long as the program.
struct Layout {
    QString name;
    QStringList joints;
    std::vector<int> parents;              ///< -1 for a joint that hangs from none.
    std::vector<std::array<int, 2>> links; ///< Drawn like bones, but no part of the tree.
    std::optional<Landmarks> landmarks;
    bool builtIn = false;

    int jointCount() const { return static_cast<int>(joints.size()); }
    QStringList namesOf(const std::vector<int>& indices) const;
    /// The tree's bones, then the links.
    std::vector<std::array<int, 2>> lines() const;

    /// The keys by which a stream or a run names it. They hold the whole layout unless it is built in, so that a
    /// project opens anywhere.
    QJsonObject reference() const;
};

/// Those in resources/layouts, and in the user's own folder of that name.
const Registry<Layout>& layouts();

/// By its name, or by the path of its file.
const Layout& layoutNamed(const QString& nameOrPath);

/// The layout whose reference() is among these keys.
const Layout& layoutOf(const QJsonObject& keys);

/// A layout that a recording defines for itself. It is named after its contents.
const Layout& ownLayout(const QStringList& joints, const std::vector<int>& parents = {},
                        const std::vector<std::array<int, 2>>& links = {});

} // namespace kinelens
