#pragma once

#include "core/store/project.h"

namespace kinelens {

struct LabelChange {
    QString clip;
    QString classId; ///< Empty for no label.
};

struct LabelResult {
    ActionClass actionClass;
    bool classIsNew = false;
    QList<LabelChange> before; ///< Applying these undoes it.
};

/// Labels all of the clips or none. A name that no class has adds a class; an empty one takes the labels away.
LabelResult labelClips(const Project& project, const QStringList& clips, const QString& className,
                       bool predictionShown);

/// Returns the labels that it replaced.
QList<LabelChange> applyLabels(const Project& project, const QList<LabelChange>& changes, bool predictionShown);

} // namespace kinelens
