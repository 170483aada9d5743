#include "core/store/run_store.h"

#include "core/files.h"
#include "core/store/state_store.h"

#include <QDir>
#include <QLockFile>
#include <QRegularExpression>

namespace kinelens {
namespace {

constexpr auto recordFile = "run.json"_L1;
constexpr auto curvesFile = "curves.json"_L1;
constexpr auto weightsFile = "weights.safetensors"_L1;
constexpr auto checkpointFile = "checkpoint.safetensors"_L1;
constexpr auto scoresFile = "scores.safetensors"_L1;
constexpr auto lockFile = "training.lock"_L1;

const QStringList& stateNames() {
    static const QStringList names{u"training"_s, u"stopped"_s, u"finished"_s};
    return names;
}

std::shared_ptr<QLockFile> lockAt(const QString& path) {
    auto lock = std::make_shared<QLockFile>(path);
    // A process on another machine cannot be looked for, so its lock is stale by age. Qt still leaves one alone on
    // which the system's own lock is held.
    lock->setStaleLockTime(std::chrono::seconds(10));
    return lock;
}

/// The run's name where that is safe on every file system.
QString newFolderName(const Project& project, const QString& name) {
    static const QRegularExpression unsafe(u"[^A-Za-z0-9_-]"_s);
    const QString plain = name.left(60).replace(unsafe, u"_"_s);
    const bool taken = project.database().scalar("SELECT 1 FROM runs WHERE folder = ?", {plain}).isValid() ||
                       QFileInfo::exists(project.folder() + u"/runs/"_s + plain);
    return taken ? plain + u'-' + newUuid().left(8) : plain;
}

} // namespace

QString nameOf(RunState state) {
    return stateNames().at(static_cast<qsizetype>(state));
}

QList<StoredRun> StoredRun::all(const Project& project) {
    QList<StoredRun> runs;
    project.database().forEach(
        "SELECT name, model, folder, state, changed FROM runs ORDER BY rowid", {}, [&](const auto& row) {
            StoredRun run;
            run.name_ = row.text(0);
            run.model_ = row.text(1);
            run.folder_ = project.folder() + u"/runs/"_s + QFileInfo(row.text(2)).baseName();
            run.state_ = static_cast<RunState>(std::max<qsizetype>(0, stateNames().indexOf(row.text(3))));
            run.changed_ = row.text(4);
            runs << run;
        });
    for (StoredRun& run : runs) {
        if (run.state_ != RunState::Training) continue;
        const auto probe = lockAt(run.path(lockFile));
        if (probe->tryLock() || probe->error() != QLockFile::LockFailedError) run.state_ = RunState::Stopped;
    }
    return runs;
}

std::optional<StoredRun> StoredRun::find(const Project& project, const QString& name) {
    for (const StoredRun& run : all(project))
        if (run.name_ == name) return run;
    return {};
}

StoredRun StoredRun::get(const Project& project, const QString& name) {
    if (auto run = find(project, name)) return *run;
    QStringList names;
    for (const StoredRun& run : all(project))
        names << run.name_;
    fail(u"The project has no run %1. %2"_s.arg(
        inQuotes(name), names.isEmpty() ? u"It has no runs yet."_s : u"Its runs: %1."_s.arg(someOf(names, 20))));
}

StoredRun StoredRun::getFinished(const Project& project, const QString& name) {
    StoredRun run = get(project, name);
    if (run.state_ == RunState::Training) fail(u"The run %1 is still training."_s.arg(inQuotes(name)));
    if (run.state_ == RunState::Stopped) fail(u"The run %1 stopped early. Resume it first."_s.arg(inQuotes(name)));
    return run;
}

StoredRun StoredRun::create(const Project& project, const QString& name, const RunRecord& record) {
    const QJsonObject json = record.toJson();
    project.database().write([&] {
        if (find(project, name)) refuse(u"There is already a run named %1."_s.arg(inQuotes(name)));
        const QString folderName = newFolderName(project, name);
        const QString folder = project.folder() + u"/runs/"_s + folderName;
        makeFolder(folder);
        writeJson(folder + u'/' + recordFile, json);
        project.database().execute("INSERT INTO runs VALUES (?1, ?2, ?3, ?4, ?5, ?5)",
                                   {name, folderName, record.recipe.model, nameOf(RunState::Stopped), timestamp()});
    });
    return get(project, name);
}

StoredRun StoredRun::createFinished(const Project& project, const QString& name, const RunRecord& record,
                                    const Scores& scores) {
    StoredRun run;
    project.database().write([&] {
        run = create(project, name, record);
        run.saveScores(scores);
        run.setState(project, RunState::Finished);
    });
    return run;
}

void StoredRun::adopt(const Project& project, const QString& name, const RunRecord& record, const StoredRun& other) {
    const bool finished = other.state() == RunState::Finished;
    // These throw if a file was lost or cut off on its way.
    if (finished) other.scores();
    if (finished && record.parts.isEmpty() && !record.holdsOnlyScores()) other.weights();
    const std::optional<StoredRun> earlier = find(project, name);
    StoredRun run = earlier ? *earlier : create(project, name, record);
    const auto held = run.lock();
    for (const auto file : {curvesFile, weightsFile, checkpointFile, scoresFile})
        if (QFileInfo::exists(other.path(file))) copyFile(other.path(file), run.path(file));
    if (!finished) return;
    run.setState(project, RunState::Finished);
    run.removeCheckpoint();
}

void StoredRun::setState(const Project& project, RunState state) {
    project.database().execute("UPDATE runs SET state = ? WHERE name = ?", {nameOf(state), name_});
    state_ = state;
}

void StoredRun::announceChange(const Project& project) const {
    project.database().execute("UPDATE runs SET changed = ? WHERE name = ?", {timestamp(), name_});
}

std::shared_ptr<QLockFile> StoredRun::lock() const {
    auto held = lockAt(path(lockFile));
    // Long enough for a reader that is only probing it.
    if (held->tryLock(std::chrono::milliseconds(500))) return held;
    if (held->error() != QLockFile::LockFailedError) fail(u"Cannot write in %1."_s.arg(folder_));
    fail(u"The run %1 is in use by another job. If none is running, delete %2."_s.arg(inQuotes(name_), path(lockFile)));
}

RunRecord StoredRun::record() const {
    return RunRecord::fromJson(readJsonObject(path(recordFile)));
}

Curves StoredRun::curves() const {
    if (!QFileInfo::exists(path(curvesFile))) return {};
    return curvesFromJson(readJsonObject(path(curvesFile)).value(u"epochs").toArray());
}

void StoredRun::saveCurves(const Curves& curves) const {
    writeJson(path(curvesFile), {{u"epochs"_s, toJson(curves)}});
}

NamedArrays StoredRun::weights() const {
    return readSafetensors(path(weightsFile)).arrays;
}

void StoredRun::saveWeights(const NamedArrays& weights) const {
    writeSafetensors(path(weightsFile), {.arrays = weights});
}

std::optional<TensorFile> StoredRun::checkpoint() const {
    if (!QFileInfo::exists(path(checkpointFile))) return {};
    return readSafetensors(path(checkpointFile));
}

void StoredRun::saveCheckpoint(const TensorFile& checkpoint) const {
    writeSafetensors(path(checkpointFile), checkpoint);
}

void StoredRun::removeCheckpoint() const {
    QFile::remove(path(checkpointFile));
}

Scores StoredRun::scores(bool withFeatures) const {
    TensorFile file = readSafetensors(path(scoresFile), withFeatures ? QStringList() : QStringList{u"logits"_s});
    Scores scores{.logits = std::move(file.arrays["logits"]),
                  .features = std::move(file.arrays["features"]),
                  .frameAttention = std::move(file.arrays["frame_attention"]),
                  .jointAttention = std::move(file.arrays["joint_attention"])};
    for (const auto clip : file.metadata.value(u"clips").toArray())
        scores.clips << clip.toString();
    if (scores.logits.shape().size() != 2 || scores.logits.shape()[0] != scores.clips.size())
        fail(u"%1 is damaged: its scores do not match its clips."_s.arg(path(scoresFile)));
    return scores;
}

std::future<RunResults> StoredRun::results(const Project& project) const {
    return std::async(std::launch::async, [run = *this, now = Catalog(loadClasses(project), {})] {
        return RunResults(run.record(), run.scores(), now);
    });
}

void StoredRun::saveScores(const Scores& scores) const {
    writeSafetensors(path(scoresFile), {.arrays = {{"logits", scores.logits},
                                                   {"features", scores.features},
                                                   {"frame_attention", scores.frameAttention},
                                                   {"joint_attention", scores.jointAttention}},
                                        .metadata = {{u"clips"_s, QJsonArray::fromStringList(scores.clips)}}});
}

} // namespace kinelens
