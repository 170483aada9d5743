#include "actions/cluster/export_job.h"

#include "actions/cluster/slurm_script.h"
#include "actions/sweep/sweep.h"
#include "actions/train/fine_tuning.h"
#include "actions/train/plan_run.h"
#include "actions/train/train.h"
#include "core/files.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "core/store/project_part.h"

#include <QTemporaryDir>

namespace kinelens {
namespace {

/// What some runs need of a project.
class Needs {
public:
    explicit Needs(const Project& project)
        : project_(project), catalog_(loadCatalog(project)), stored_(StoredRun::all(project)) {}

    const Catalog& catalog() const { return catalog_; }
    bool has(const QString& run) const { return std::ranges::contains(stored_, run, &StoredRun::name); }

    /// What is stored of a run or a sweep, and the runs that those learned from.
    void addStored(const QString& name) {
        for (const StoredRun& run : stored_)
            if ((run.name() == name || isPartOf(run.name(), name)) && !runs_.contains(run.name())) {
                runs_ << run.name();
                const Recipe recipe = run.record().recipe;
                addStored(recipe.teacher);
                addStored(recipe.init);
            }
    }

    /// A run that is still to be trained.
    void add(const RunRecord& record) {
        QList<Recipe> readers{record.recipe};
        if (!record.recipe.teacher.isEmpty())
            readers << StoredRun::get(project_, record.recipe.teacher).record().recipe;
        QList<const Clip*> clips = selectClips(catalog_, record.recipe.where);
        for (const RunSample& sample : record.samples)
            clips << &catalog_.clip(sample.wholeClip());
        for (const Recipe& recipe : std::as_const(readers))
            for (const Clip* clip : std::as_const(clips))
                streams_ << modelOf(recipe).streamOf(*clip, recipe.input)
                         << modelOf(recipe).guideOf(*clip, recipe.input);
        queries_ << record.recipe.where << record.recipe.test << record.recipe.validation;
        addStored(record.recipe.teacher);
        addStored(record.recipe.init);
        if (record.recipe.init.isEmpty())
            pretrained_ << modelOf(record.recipe).makePipeline(record.recipe, record.inputShape)->pretrainedSource();
    }

    void add(const SweepPlan& plan) {
        addStored(plan.name);
        QList<QJsonObject> planned;
        for (const auto& step : plan.steps) {
            if (!std::holds_alternative<TrainRequest>(step)) continue;
            TrainRequest request = std::get<TrainRequest>(step);
            if (has(request.run)) {
                add(StoredRun::get(project_, request.run).record());
                continue;
            }
            for (QString* other : {&request.teacher, &request.init})
                if (isPartOf(*other, plan.name)) other->clear(); // the sweep makes it
            // Other seeds and folds need the same.
            const QJsonObject kind = request.changedBy({{"run", ""}, {"seed", 0}, {"fold", {}}}).toJson();
            if (planned.contains(kind)) continue;
            planned << kind;
            const RunPlan run = planRun(project_, catalog_, request);
            if (run.seededSplit) addToSplit(project_, *run.seededSplit); // so that both sides hold out the same clips
            add(run.record);
        }
    }

    Project copyTo(const QString& folder, JobContext& job) const {
        QList<Clip> clips;
        for (const Clip& clip : catalog_.clips()) {
            QList<StreamInfo> kept;
            for (const StreamInfo& stream : clip.streams)
                if (streams_.contains(&stream) && project_.storedStream(stream).fileIsThere()) kept << stream;
            if (!kept.isEmpty()) clips << Clip{.id = clip.id, .streams = kept};
        }
        Project part = copyPart(project_, clips, folder, job);
        const Catalog copied = loadCatalog(part);
        for (const QString& query : queries_)
            if (const auto chosen = attempt([&] { selectClips(copied, query); }); !chosen)
                refuse(u"The query %1 names something that only other clips have, and those are not exported. %2"_s.arg(
                    inQuotes(query), chosen.error().message));
        for (const StoredRun& run : stored_)
            if (runs_.contains(run.name())) StoredRun::adopt(part, run.name(), run.record(), run);
        for (const QString& source : pretrained_) // a cluster's machines seldom reach the internet
            if (!source.isEmpty()) copyFile(pretrainedFile(project_, source, job), carriedWeights(part, source));
        return part;
    }

private:
    const Project& project_;
    const Catalog catalog_;
    const QList<StoredRun> stored_;
    QSet<const StreamInfo*> streams_;
    QSet<QString> queries_;
    QSet<QString> runs_;
    QSet<QString> pretrained_;
};

SlurmJob exportRun(const Project& project, const TrainRequest& request, const QDir& folder, JobContext& job) {
    const std::optional<StoredRun> earlier = request.resume ? StoredRun::find(project, request.run) : std::nullopt;
    if (earlier && earlier->state() != RunState::Stopped)
        refuse(u"The run %1 is %2 already."_s.arg(inQuotes(request.run), nameOf(earlier->state())));
    const RunRecord record = earlier ? earlier->record() : prepareRun(project, request, job);
    if (earlier) checkResumes(request, record.recipe);
    Needs needs(project);
    needs.add(record);
    if (earlier) needs.addStored(request.run);
    const Project part = needs.copyTo(folder.filePath(jobProjectName), job);
    if (!earlier) StoredRun::create(part, request.run, record);
    return {.name = request.run, .arguments = {u"train"_s, jobProjectName, u"--run="_s + request.run}};
}

SlurmJob exportSweep(const Project& project, const SweepRequest& request, const QDir& folder, JobContext& job) {
    Needs needs(project);
    const SweepPlan plan = prepareSweep(project, needs.catalog(), request);
    needs.add(plan);
    storeSweep(needs.copyTo(folder.filePath(jobProjectName), job), plan);
    // A sweep reads its presets as it comes to each run.
    const QFileInfoList presets = QDir(ownResources() + u"presets"_s).entryInfoList({u"*.json"_s}, QDir::Files);
    for (const QFileInfo& file : presets)
        copyFile(file.filePath(), folder.filePath(u"config/presets/"_s + file.fileName()));
    return {.name = plan.name,
            .arguments = {u"sweep"_s, jobProjectName, u"--name="_s + plan.name},
            .hasOwnConfig = !presets.isEmpty()};
}

} // namespace

void checkJobFolder(const QString& folder) {
    if (folder.isEmpty()) refuse(u"Name a folder to export to."_s);
    if (QFileInfo::exists(folder) && (!QFileInfo(folder).isDir() || !QDir(folder).isEmpty()))
        refuse(u"%1 is there already. Choose a new or empty folder."_s.arg(folder));
}

QString exportJob(const Project& project, const std::variant<TrainRequest, SweepRequest>& work, const QString& folder,
                  const Hardware& hardware, JobContext& job) {
    checkJobFolder(folder);
    hardware.check();
    const QString target = QDir(folder).absolutePath();
    makeFolder(QFileInfo(target).path());
    QTemporaryDir growing(target + u".part-XXXXXX"_s);
    if (!growing.isValid()) fail(u"Cannot write %1: %2."_s.arg(folder, growing.errorString()));
    job.report({.stage = u"Preparing"_s});
    const SlurmJob made = std::holds_alternative<TrainRequest>(work)
                              ? exportRun(project, std::get<TrainRequest>(work), growing.path(), job)
                              : exportSweep(project, std::get<SweepRequest>(work), growing.path(), job);
    writeFile(growing.filePath(u"job.slurm"_s), slurmScript(made, hardware).toUtf8());
    QDir().rmdir(target);
    if (!QDir().rename(growing.path(), target)) fail(u"Cannot write %1."_s.arg(folder));
    return u"Exported %1 to %2. Copy that folder to the cluster, and run \"sbatch job.slurm\" in it. Then copy it "
           u"back, "
           u"and import its runs."_s.arg(made.name, folder);
}

} // namespace kinelens
