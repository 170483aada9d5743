#include "actions/cluster/export_job.h"
#include "actions/cluster/import_runs.h"
#include "actions/label.h"
#include "actions/report.h"
#include "actions/sweep/sweep.h"
#include "actions/sweep/sweep_table.h"
#include "actions/train/train.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "tests/support/annotated_project.h"
#include "tests/support/program.h"
#include "tests/support/video_files.h"

#include <QLockFile>

using namespace kinelens;
using namespace kinelens::testing;

class ClusterTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    JobContext job_;
    Project laptop_ = Project::openOrCreate(folder_.filePath(u"laptop"_s));

    static TrainRequest request(const QString& run, const QString& model = u"agcnnet"_s) {
        return {.run = run, .model = model, .settings = tinySettings(2)};
    }

    /// Returns the folder, after moving it as a copy to a cluster would.
    QString exported(const Project& project, const std::variant<TrainRequest, SweepRequest>& work) {
        const QString here = folder_.filePath(newUuid());
        exportJob(project, work, here, {.device = u"cpu"_s}, job_);
        QString there = folder_.filePath(u"cluster/the job "_s + newUuid());
        makeFolder(folder_.filePath(u"cluster"_s));
        QDir().rename(here, there);
        return there;
    }

    /// Runs its script, with an srun that starts one task.
    void submit(const QString& job) const {
        const QString srun = put(folder_.filePath(u"bin/srun"_s), "#!/bin/sh\nshift\nexec \"$@\"\n");
        QFile::setPermissions(srun, QFile::ReadOwner | QFile::ExeOwner);
        const ProgramOutcome outcome = Program{u"sh"_s,
                                               {{"KINELENS", Program().path},
                                                {"PATH", folder_.filePath(u"bin:"_s) + qEnvironmentVariable("PATH")}},
                                               job}
                                           .run({u"job.slurm"_s});
        if (outcome.code != 0) fail(outcome.messages);
    }

    static QByteArray everythingIn(const QString& folder) {
        QByteArray bytes;
        for (const auto& entry :
             QDirListing(folder, QDirListing::IteratorFlag::Recursive | QDirListing::IteratorFlag::FilesOnly))
            bytes += readBytes(entry.filePath());
        return bytes;
    }

private Q_SLOTS:
    void initTestCase() {
        importPaths(laptop_, {writeSmallDataset(folder_.filePath(u"clips"_s))});
        train(laptop_, request(u"teacher"_s, u"aagcn"_s), job_);
    }

    void aRunComesBackBesideLabelsThatWereEditedMeanwhile() {
        TrainRequest asked = request(u"it's $(touch pwned)\n#SBATCH `x`"_s);
        asked.teacher = u"teacher"_s;
        const QString job = exported(laptop_, asked), clip = u"synthetic_a6_s09_t1"_s;
        QVERIFY(!StoredRun::find(laptop_, asked.run));
        QCOMPARE(importRuns(laptop_, job, job_).unfinished, QStringList{asked.run});
        labelClips(laptop_, {clip}, u"standing up"_s);
        submit(job);
        QVERIFY(!QFileInfo::exists(job + u"/pwned"_s));

        const ImportedRuns runs = importRuns(laptop_, job, job_);
        QCOMPARE(std::pair(runs.added, runs.alreadyThere),
                 std::pair(QStringList{asked.run}, QStringList{u"teacher"_s}));
        const Evaluation evaluation = report(laptop_, asked.run).evaluation;
        QCOMPARE(evaluation.overall.clips, 32);
        QCOMPARE(evaluation.relabelled, 1);
        QCOMPARE(loadCatalog(laptop_).className(loadCatalog(laptop_).clip(clip).label), "standing up");
        QVERIFY(StoredRun::get(laptop_, asked.run).weights() ==
                StoredRun::get(Project::open(job + u"/project"_s), asked.run).weights());
        QVERIFY(importRuns(laptop_, job, job_).added.isEmpty());
    }

    void onlyTheChosenClipsLeave() {
        TrainRequest asked = request(u"some"_s);
        asked.where = u"subject != 7"_s;
        const QString job = exported(laptop_, asked);
        const QByteArray everything = everythingIn(job);
        QVERIFY(everything.contains("_s08_") && !everything.contains("_s07_") && !everything.contains("tester"));
        const auto valuesOf = [&](const char* id) {
            const Array positions =
                laptop_.storedStream(loadCatalog(laptop_).clip(id).streams[0]).arrays("coordinates", {});
            return QByteArrayView(positions.bytes()).first(200).toByteArray();
        };
        QVERIFY(everything.contains(valuesOf("synthetic_a1_s08_t1")) &&
                !everything.contains(valuesOf("synthetic_a1_s07_t1")));
        submit(job);
        VERIFY_CONTAINS(errorOf([&] { exportJob(laptop_, asked, job, {}, job_); }), "is there already");
        const Project stranger = Project::openOrCreate(folder_.filePath(u"stranger"_s));
        VERIFY_CONTAINS(errorOf([&] { importRuns(stranger, job, job_); }), "that this project lacks");
    }

    void aRunThatLostAFileOnItsWayWaits() {
        const QString job = exported(laptop_, request(u"late"_s)),
                      weights = job + u"/project/runs/late/weights.safetensors"_s;
        submit(job);
        QVERIFY(QFile::rename(weights, weights + u".part"_s));
        VERIFY_CONTAINS(errorOf([&] { importRuns(laptop_, job, job_); }), "weights.safetensors");
        QVERIFY(QFile::rename(weights + u".part"_s, weights));
        QCOMPARE(importRuns(laptop_, job, job_).added, QStringList{u"late"_s});
    }

    void aSweepOnIntervalsSharesItsSplit() {
        const Project takes = projectOfTakes(folder_.filePath(u"takes"_s), 5, true);
        const QString job = exported(takes, SweepRequest{.name = u"spans"_s, .base = request({}), .on = u"test"_s});
        QCOMPARE(loadSplits(takes).at(0).parts.size(), 5);
        submit(job);
        QVERIFY(StoredRun::get(takes, importRuns(takes, job, job_).added.at(0)).record().isOfIntervals());

        addClip(takes, u"other"_s, {{u"camera"_s, 2}});
        TrainRequest asked = request(u"asks too much"_s);
        asked.where = u"not camera = 2"_s;
        VERIFY_CONTAINS(errorOf([&] { exported(takes, asked); }), "that only other clips have");
    }

    void anEnsembleWhoseNameWasTakenIsRenamedWithItsParts() {
        const QString job = exported(laptop_, request(u"six"_s, u"six-stream"_s));
        train(laptop_, request(u"six"_s), job_);
        submit(job);
        QCOMPARE(importRuns(laptop_, job, job_).added.size(), 10);
        QCOMPARE(StoredRun::get(laptop_, u"six"_s).model(), "agcnnet");
        QCOMPARE(StoredRun::getFinished(laptop_, u"six-2"_s).record().parts.first().run, "six-2/joint");
        QCOMPARE(StoredRun::getFinished(laptop_, u"six-2/joint"_s).record().recipe.teacher, "six-2/teacher-joint");
        QCOMPARE(importRuns(laptop_, job, job_).alreadyThere.size(), 10);
    }

    void aSweepComesBackWithItsTable() {
        const QString own =
            put(ownResources() + u"presets/agcnnet.json"_s, R"({"extends": "aagcn", "quick": {"decay": 0.123}})");
        const QString job = exported(
            laptop_,
            SweepRequest{.name = u"rates"_s, .base = request({}), .varied = {u"rate=0.01,0.02"_s}, .seeds = 2});
        QFile::remove(own);
        submit(job);
        const ImportedRuns runs = importRuns(laptop_, job, job_);
        QCOMPARE(runs.added.size(), 4);
        QCOMPARE(StoredRun::get(laptop_, runs.added.first()).record().recipe.settings.value(u"decay").toDouble(),
                 0.123);
        QVERIFY(tabulate(laptop_, loadCatalog(laptop_), storedSweeps(laptop_).at(0)).isFinished());
    }

    void aStoppedRunGoesOnThere() {
        struct Stopping : JobContext {
            void report(const Progress& progress) override { stop = stop || progress.stage == u"Scoring"; }
            bool cancelRequested() const override { return stop; }
            bool stop = false;
        } stopping;
        QVERIFY_THROWS_EXCEPTION(Cancelled, train(laptop_, request(u"begun"_s), stopping));
        const Curves before = StoredRun::get(laptop_, u"begun"_s).curves();
        const QString job = exported(laptop_, TrainRequest{.run = u"begun"_s, .resume = true});
        submit(job);
        QCOMPARE(importRuns(laptop_, job, job_).added, QStringList{u"begun"_s});
        QVERIFY(StoredRun::getFinished(laptop_, u"begun"_s).curves() == before); // with their times
    }

    void videosAndPretrainedWeightsGoAlong() {
        const Project videos = Project::openOrCreate(folder_.filePath(u"videos/project"_s));
        for (int index = 0; index < 10; ++index)
            putVideo(folder_.filePath(u"videos/files/%1/%2.mp4"_s.arg(index % 2).arg(index)), 6, {0, 1}, index);
        importPaths(videos, {folder_.filePath(u"videos/files"_s)}, u"{class}/{*}"_s);
        TrainRequest asked{.run = u"first"_s,
                           .model = u"lrcn"_s,
                           .settings = {{"weights", "random"},
                                        {"side", "64"},
                                        {"window", "4"},
                                        {"hidden", "8"},
                                        {"fc", "16"},
                                        {"epochs", "1"},
                                        {"first_epochs", "0"}}};
        train(videos, asked, job_);
        asked.settings[u"weights"_s] =
            putAsZfNet(folder_.filePath(u"videos/files/zf.safetensors"_s), StoredRun::get(videos, asked.run).weights());
        asked.run = u"rgb"_s;
        const QString job = exported(videos, asked);
        QDir(folder_.filePath(u"videos/files"_s)).removeRecursively();
        submit(job);
        QCOMPARE(importRuns(videos, job, job_).added, QStringList{u"rgb"_s});
        QCOMPARE(StoredRun::get(videos, u"rgb"_s).scores().clips.size(), 10);
    }

    void aLockFromAnotherMachineHoldsOnlyWhileItsHolderLives() {
        StoredRun run = StoredRun::create(laptop_, u"locked"_s, StoredRun::get(laptop_, u"teacher"_s).record());
        run.setState(laptop_, RunState::Training);
        const auto fromElsewhere = [&] {
            QFile file(run.folder() + u"/training.lock"_s);
            return file.open(QIODevice::WriteOnly) && file.write("12345\nkinelens\nnode07\n0123abcd\n") > 0 &&
                   file.flush() &&
                   file.setFileTime(QDateTime::currentDateTime().addSecs(-60), QFile::FileModificationTime);
        };
        {
            const auto held = run.lock();
            QVERIFY(fromElsewhere());
            QCOMPARE(StoredRun::get(laptop_, run.name()).state(), RunState::Training);
        }
        QVERIFY(fromElsewhere());
        QCOMPARE(StoredRun::get(laptop_, run.name()).state(), RunState::Stopped);
    }
};

KINELENS_TEST(ClusterTest);
#include "cluster_test.moc"
