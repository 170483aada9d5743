#pragma once

#include "actions/demo/synthetic_actions.h"
#include "actions/train/train_request.h"
#include "core/jobs/job_context.h"
#include "core/runs/evaluation.h"
#include "core/store/project.h"

namespace kinelens {

/// What is made of each performance beside its skeleton.
struct Filmed {
    bool events = false;
    bool video = false;
};

/// Writes synthetic recordings of every action, a few of them under the wrong class. Files that are there already are
/// left alone.
void writeSyntheticRecordings(const QString& folder, int subjects, int takes, JobContext& job, Filmed filmed = {});

/// Where the demo lives unless the user names a folder.
QString defaultDemoFolder();

/// Opens the demo's project, or creates it. A folder that holds anything else is refused.
Project openDemoProject(const QString& folder);

/// Generates and imports whatever the demo's project lacks.
void importDemoData(const Project& project, JobContext& job);

/// A model of the events, the teacher, then the student. Each resumes, so the demo can be stopped and run again.
QList<TrainRequest> demoRuns();

/// Trains a small model of the pictures around the wrists and fuses it with the student, as far as that is still to do.
/// Says how often each takes writing and the phone for each other.
QString addDemoHands(const Project& project, JobContext& job);

/// Says which class to look at first.
QString demoHint(const Evaluation& evaluation);

} // namespace kinelens
