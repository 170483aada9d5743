#pragma once

#include "core/runs/evaluation.h"
#include "core/store/project.h"

namespace kinelens {

struct Report {
    QString run;
    RunRecord record;
    Evaluation evaluation;
};

/// A finished run's accuracy on its labelled test clips.
Report report(const Project& project, const QString& runName);

} // namespace kinelens
