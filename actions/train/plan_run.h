#pragma once

#include "actions/train/train_request.h"
#include "core/runs/run.h"
#include "core/store/project.h"

namespace kinelens {

struct RunPlan {
    RunRecord record;
    std::optional<Split> seededSplit; ///< To be stored when the run starts.

    /// "1,020 training and 464 test clips in 10 classes (split cross-view)"
    QString summary() const;
};

/// Works out what a new run would train on, or throws why it cannot. It writes nothing, and loads no network.
RunPlan planRun(const Project& project, const Catalog& catalog, const TrainRequest& request);

/// Throws if the request asks for anything other than what the run began with.
void checkResumes(const TrainRequest& request, const Recipe& recipe);

} // namespace kinelens
