#pragma once

#include "core/jobs/job_context.h"
#include "core/store/run_store.h"

namespace kinelens {

struct FuseRequest {
    QString run;
    QList<RunPart> parts;
};

/// Pairs runs with weights as typed, such as "1,2". With none, each counts once.
QList<RunPart> weighRuns(const QStringList& runs, const QString& weights);

/// Works out the fusion's record, or throws why the runs cannot be fused. It writes nothing. Its test clips are those
/// that every part tested on.
RunRecord planFusion(const Project& project, const FuseRequest& request);

void fuse(const Project& project, const FuseRequest& request, JobContext& job);

/// The weighted sum of the parts' logits, for the clips that all of them have scored.
Scores sumScores(const Project& project, const QList<RunPart>& parts);

} // namespace kinelens
