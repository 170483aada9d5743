#include "actions/train/ranks.h"
#include "core/store/run_store.h"
#include "tests/support/free_port.h"
#include "tests/support/program.h"

using namespace kinelens;
using namespace kinelens::testing;

/// The real program as several ranks on loopback, started as torchrun and srun start it.
class RanksTest : public QObject {
    Q_OBJECT

    using Ranks = std::vector<std::unique_ptr<QProcess>>;
    using Variables = QMap<QString, QString>;

    QTemporaryDir folder_;
    Project project_ = Project::openOrCreate(folder_.filePath(u"project"_s));

    /// A call for each rank.
    static Ranks start(const QList<QStringList>& calls, bool bySlurm = false) {
        Ranks ranks;
        Program program{
            .variables = {{"OMP_NUM_THREADS", "1"},
                          {"MASTER_PORT", QString::number(freePort())},
                          {bySlurm ? "SLURM_STEP_NODELIST" : "MASTER_ADDR", "127.0.0.1"},
                          {bySlurm ? "SLURM_STEP_NUM_TASKS" : "WORLD_SIZE", QString::number(calls.size())}}};
        for (const QStringList& call : calls) {
            program.variables[bySlurm ? "SLURM_PROCID" : "RANK"] = QString::number(ranks.size());
            ranks.push_back(program.start(call));
        }
        return ranks;
    }

    /// The first rank's outcome. The others must have ended well, and in silence.
    static ProgramOutcome finish(const Ranks& ranks) {
        ProgramOutcome first = ProgramOutcome::of(*ranks[0]);
        for (const auto& rank : ranks | std::views::drop(1))
            if (const ProgramOutcome other = ProgramOutcome::of(*rank); other.code != 0 || !other.output.isEmpty())
                fail(first.messages + other.messages + other.output);
        return first;
    }

    static std::optional<Launch> launchWith(const Variables& variables) {
        QProcessEnvironment environment;
        for (const auto& [name, value] : variables.asKeyValueRange())
            environment.insert(name, value);
        return Launch::from(environment);
    }

    QStringList call(const QString& run, int epochs) const { return tinyTrainCall(project_.folder(), run, epochs); }

private Q_SLOTS:
    void initTestCase() { importPaths(project_, {writeSmallDataset(folder_.filePath(u"clips"_s))}); }

    void launchersVariablesAreRead() {
        QVERIFY(!launchWith({}) && !launchWith({{"SLURM_NTASKS", "4"}, {"SLURM_PROCID", "0"}}));
        QVERIFY(!launchWith({{"WORLD_SIZE", "1"}, {"RANK", "0"}, {"SLURM_STEP_NUM_TASKS", "4"}}));
        Variables slurm{{"SLURM_STEP_NUM_TASKS", "8"},
                        {"SLURM_PROCID", "5"},
                        {"SLURM_LOCALID", "1"},
                        {"SLURM_JOB_ID", "4001"},
                        {"SLURM_STEP_NODELIST", "r[2,4]-gpu[03-04,07],big1"}};
        const Launch launch = launchWith(slurm).value_or(Launch());
        QCOMPARE(launch.team.host, "r2-gpu03");
        QCOMPARE((std::array{launch.team.rank, launch.team.size, launch.localRank}), (std::array{5, 8, 1}));
        slurm["SLURM_STEP_ID"] = "1";
        QCOMPARE_NE(launchWith(slurm).value_or(launch).team.port, launch.team.port);
        VERIFY_CONTAINS(errorOf([] { launchWith({{"WORLD_SIZE", "2"}, {"RANK", "0"}}); }), "MASTER_ADDR");
        VERIFY_CONTAINS(
            errorOf(
                [] { launchWith({{"WORLD_SIZE", "2"}, {"RANK", "2"}, {"MASTER_ADDR", "a"}, {"MASTER_PORT", "1"}}); }),
            "RANK must be a number from 0 to 1");
    }

    void eachClipIsScoredOnce() {
        const ProgramOutcome outcome =
            finish(start(QList<QStringList>(3, call(u"three"_s, 40) << "--validation" << "subject = 1"), true));
        VERIFY_CONTAINS(outcome.messages, "Training on 3 ranks");
        QCOMPARE(outcome.json()[u"clips"].toInt(), 32);
        QCOMPARE_GT(outcome.json()[u"top1"].toDouble(), 0.4); // chance is 0.125

        // The saved network alone gives the same scores.
        const StoredRun run = StoredRun::get(project_, u"three"_s);
        const Scores together = run.scores(true);
        run.saveScores({.clips = together.clips.first(1),
                        .logits = Array({1, 8}, std::vector(std::from_range, together.logits.row(0))),
                        .features = Array::filled({1, 16})});
        QCOMPARE(Program().run({"predict", project_.folder(), "--run", "three"}).code, 0);
        const Scores alone = run.scores(true);
        QCOMPARE(together.clips, alone.clips);
        QCOMPARE(together.features.shape(), (Shape{96, 16}));
        QVERIFY(std::ranges::equal(together.logits.values(), alone.logits.values(),
                                   [](float one, float other) { return std::abs(one - other) < 1e-3; }));
    }

    void whenARankDiesTheOtherStopsAndTheRunResumes() {
        constexpr int epochs = 200; // well past the first checkpoint, on a fast machine too
        finish(start(QList<QStringList>(2, call(u"undisturbed"_s, epochs))));
        for (const int victim : {1, 0}) {
            const QString name = u"lost-%1"_s.arg(victim);
            const Ranks ranks = start(QList<QStringList>(2, call(name, epochs)));
            const auto hasCheckpoint = [&] {
                const auto stored = StoredRun::find(project_, name);
                return stored && stored->checkpoint();
            };
            QVERIFY(QTest::qWaitFor(hasCheckpoint, 60'000));
            ranks[victim]->kill();
            ranks[victim]->waitForFinished();
            const ProgramOutcome left = ProgramOutcome::of(*ranks[1 - victim]);
            QCOMPARE(left.code, 1);
            VERIFY_CONTAINS(left.messages, "has lost another. Start them again with --resume");
            QCOMPARE(StoredRun::get(project_, name).state(), RunState::Stopped);
            VERIFY_CONTAINS(finish(start(QList<QStringList>(2, call(name, epochs) << "--resume"))).messages,
                            "Resuming after");
            QVERIFY(StoredRun::get(project_, name).weights() == StoredRun::get(project_, u"undisturbed"_s).weights());
        }
    }

    void ensemblesAndSweepsUseEveryRank() {
        QStringList six = call(u"six"_s, 1);
        six[3] = u"six-stream"_s;
        QCOMPARE(finish(start(QList<QStringList>(2, six))).json()[u"parts"].toArray().size(), 6);
        QStringList sweep = call(u"rates"_s, 1) << "--vary" << "rate=0.01,0.02";
        sweep[0] = u"sweep"_s;
        sweep[4] = u"--name"_s;
        QCOMPARE(finish(start(QList<QStringList>(2, sweep))).json()[u"rows"].toArray().size(), 2);
    }

    void ranksWithDifferentWorkAreRefused() {
        for (const auto& rank : start({call(u"mine"_s, 1), call(u"yours"_s, 1)})) {
            const ProgramOutcome outcome = ProgramOutcome::of(*rank);
            QCOMPARE(outcome.code, 2);
            VERIFY_CONTAINS(outcome.messages, "different arguments");
        }
    }
};

KINELENS_TEST(RanksTest);
#include "ranks_test.moc"
