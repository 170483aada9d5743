#pragma once

#include <QSplitter>

namespace kinelens {

/// Holds a clip's views in two groups, which stand side by side, or one above the other once there are three views.
/// No view ever changes its parent, which would cost it its OpenGL context.
class Stage : public QSplitter {
public:
    enum class Group : bool { Spaces, Pictures };

    Stage();

    QSplitter& group(Group which) const { return *groups_.at(static_cast<std::size_t>(which)); }
    /// Call after showing or hiding views. Unless those are as they were, each gets an equal share.
    void arrange();

private:
    std::array<QSplitter*, 2> groups_{new QSplitter, new QSplitter};
    QList<const QWidget*> shown_;
};

} // namespace kinelens
