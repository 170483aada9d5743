#pragma once

#include "core/jobs/job_context.h"
#include "core/store/project.h"

namespace kinelens {

struct ImportedRuns {
    QStringList added; ///< By their names here, as are the sweeps.
    QStringList sweeps;
    QStringList alreadyThere;
    QStringList unfinished; ///< They stay where they are.
    QMap<QString, QString> renamed;

    QString summary() const;
};

/// Brings in the finished runs and the sweeps of an exported job's folder, or of any copy of the project. Labels are
/// left as they are. A name that another run has taken meanwhile gets a number.
ImportedRuns importRuns(const Project& project, const QString& folder, JobContext& job);

} // namespace kinelens
