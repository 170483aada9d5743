#pragma once

#include "actions/hardware.h"
#include "actions/sweep/sweep_plan.h"

namespace kinelens {

/// Oldest first.
QList<SweepPlan> storedSweeps(const Project& project);
std::optional<SweepPlan> storedSweep(const Project& project, const QString& name);
/// Unless one of its name is there.
void storeSweep(const Project& project, const SweepPlan& plan);

/// The plan that the request would run: a new one or, with `resume`, the stored one of that name.
SweepPlan prepareSweep(const Project& project, const Catalog& catalog, const SweepRequest& request);

/// Stores the plan, and makes each of its runs that is not finished.
SweepPlan sweep(const Project& project, const SweepRequest& request, JobContext& job, const Hardware& hardware = {});

} // namespace kinelens
