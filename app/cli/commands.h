#pragma once

#include "actions/annotations/class_edits.h"
#include "actions/bench.h"
#include "actions/export.h"
#include "actions/findings/faults.h"
#include "actions/findings/study.h"
#include "actions/flow.h"
#include "actions/from_video/pose.h"
#include "actions/from_video/simulate_events.h"
#include "actions/hardware.h"
#include "actions/import/find_files.h"
#include "actions/sweep/sweep_plan.h"

namespace kinelens {

struct AnnotationArguments {
    QString from, to, tier, person, interval;
    QStringList added;
    QList<std::tuple<QString, ClassPart, QString>> classEdits;
    QString field, type, choices;
    bool remove = false;
    qint64 last = 50;
    std::vector<qint64> edits;
    QString stream, by;
    std::optional<double> offset, rate;
    double leastScore = 0;
    bool dryRun = false;
    QString take;
    QStringList disputes;
};

struct StudyArguments {
    StudyRequest request;
    QString finding;
    QStringList clips, views;
    QString hidden;
    QString classes, split, input;
    qint64 rows = 30;
    int folds = usualFolds;
    std::array<int, 2> size{};
    bool withNearest = false, graph = false, trails = false, dark = false;
};

struct TrackArguments {
    std::vector<int> swapped, joined;
    std::optional<int> deleted, main, filled;
    QStringList moved;
    std::optional<qint64> from, to;
};

/// Everything that can be typed. Each command reads its own part.
struct Arguments {
    QStringList call; ///< As it was typed.
    bool json = false;
    QString project;
    QString file;
    QStringList files;
    QString pattern;
    QString labels;
    ReadOptions reading;
    QString output;
    WriteOptions writing;
    std::optional<double> fromSeconds;
    std::optional<double> toSeconds;
    ExportRequest exporting;
    FlowRequest flow;
    BenchRequest bench;
    PoseOptions pose;
    SimulatedCamera camera;
    bool again = false;
    TrackArguments tracks;
    QString where;
    QString clip;
    QString className;
    QString run;
    TrainRequest training;
    SweepRequest sweeping;
    Hardware hardware;
    QString jobFolder;
    QString addedFolder, removedFolder;
    QStringList runs;
    QString weights;
    AnnotationArguments annotating;
    StudyArguments studying;
    QMap<QString, QString> values; ///< What was given as KEY=VALUE.
    bool noWindow = false;
};

enum class ExitCode : quint8 { Done = 0, Failed = 1, WrongCall = 2 };

ExitCode infoCommand(const Arguments& arguments);
ExitCode convertCommand(const Arguments& arguments);
ExitCode flowCommand(const Arguments& arguments);
ExitCode exportCommand(const Arguments& arguments);
ExitCode importCommand(const Arguments& arguments);
ExitCode listCommand(const Arguments& arguments);
ExitCode labelCommand(const Arguments& arguments);

ExitCode poseCommand(const Arguments& arguments);
ExitCode simulateEventsCommand(const Arguments& arguments);
ExitCode tracksCommand(const Arguments& arguments);

/// Makes a person's changes, and prints the edits that they became.
ExitCode editAndPrint(const Project& project, const std::function<Changes(const Project&)>& changes, bool json,
                      bool predictionShown = false);
ExitCode markCommand(const Arguments& arguments);
ExitCode noteCommand(const Arguments& arguments);
ExitCode classesCommand(const Arguments& arguments);
ExitCode fieldsCommand(const Arguments& arguments);
ExitCode historyCommand(const Arguments& arguments);
ExitCode revertCommand(const Arguments& arguments);
ExitCode alignCommand(const Arguments& arguments);
ExitCode proposeCommand(const Arguments& arguments);
ExitCode acceptCommand(const Arguments& arguments);
ExitCode queueCommand(const Arguments& arguments);
ExitCode mergeCommand(const Arguments& arguments);
ExitCode disagreementsCommand(const Arguments& arguments);

/// Does the work, alone or as the first of the ranks that torchrun or srun has started. Any other rank helps with it,
/// and returns false.
bool trainOnRanks(const Project& project, const Arguments& arguments,
                  const std::function<void(JobContext&, const Hardware&)>& work);
ExitCode exportJobCommand(const Arguments& arguments, const std::variant<TrainRequest, SweepRequest>& work);
ExitCode importRunsCommand(const Arguments& arguments);
ExitCode benchCommand(const Arguments& arguments);
ExitCode pluginsCommand(const Arguments& arguments);

ExitCode trainCommand(const Arguments& arguments);
ExitCode fuseCommand(const Arguments& arguments);
ExitCode sweepCommand(const Arguments& arguments);
ExitCode runsCommand(const Arguments& arguments);
ExitCode predictCommand(const Arguments& arguments);
ExitCode reportCommand(const Arguments& arguments);
ExitCode demoCommand(const Arguments& arguments);
ExitCode importScoresCommand(const Arguments& arguments);
ExitCode importModelCommand(const Arguments& arguments);

ExitCode tableCommand(const Arguments& arguments);
ExitCode crossCheckCommand(const Arguments& arguments);
ExitCode explainCommand(const Arguments& arguments);
// These two draw, and so need a QApplication.
ExitCode renderCommand(const Arguments& arguments);
ExitCode htmlReportCommand(const Arguments& arguments);

} // namespace kinelens
