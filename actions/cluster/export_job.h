#pragma once

#include "actions/hardware.h"
#include "actions/sweep/sweep_plan.h"

namespace kinelens {

/// In an exported folder.
inline constexpr auto jobProjectName = "project"_L1;

/// Throws unless a job can be exported there.
void checkJobFolder(const QString& folder);

/// Writes a new folder to take to a cluster: a project with only the data that the work needs, and a Slurm script that
/// does it there on such hardware. Returns what to do next. With `resume`, what is done here goes along.
QString exportJob(const Project& project, const std::variant<TrainRequest, SweepRequest>& work, const QString& folder,
                  const Hardware& hardware, JobContext& job);

} // namespace kinelens
