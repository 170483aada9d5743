#include "actions/explain/inspector.h"
#include "actions/predict.h"
#include "actions/report.h"
#include "actions/sweep/comparisons.h"
#include "actions/sweep/sweep.h"
#include "actions/sweep/sweep_table.h"
#include "actions/train/plan_run.h"
#include "actions/train/train.h"
#include "core/store/clip_store.h"
#include "models/model.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

class EnsembleTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::unique_ptr<Project> project_;
    JobContext job_;

    /// Cancels once the work says this.
    struct CancelAt final : JobContext {
        explicit CancelAt(QString text) : words(std::move(text)) {}
        void report(const Progress& progress) override { reached = reached || progress.detail.contains(words); }
        bool cancelRequested() const override { return reached; }

        QString words;
        bool reached = false;
    };

    static TrainRequest request(const QString& run, const QString& model, int epochs) {
        return {.run = run, .model = model, .settings = tinySettings(epochs)};
    }

    StoredRun run(const QString& name) const { return StoredRun::getFinished(*project_, name); }
    double accuracy(const QString& name) const { return report(*project_, name).evaluation.overall.accuracy(); }

    SweepTable swept(const SweepRequest& asked) {
        return tabulate(*project_, loadCatalog(*project_), sweep(*project_, asked, job_));
    }

    QSet<int> subjectsIn(const QString& name, Part part) const {
        const Catalog catalog = loadCatalog(*project_);
        QSet<int> subjects;
        for (const RunSample& sample : run(name).record().samples)
            if (sample.part == part) subjects << catalog.clip(sample.clip).attributes[u"subject"_s].toInt();
        return subjects;
    }

private Q_SLOTS:
    void initTestCase() {
        project_ = std::make_unique<Project>(Project::openOrCreate(folder_.filePath(u"project"_s)));
        importPaths(*project_, {writeSmallDataset(folder_.filePath(u"clips"_s))});
        train(*project_, request(u"six"_s, u"six-stream"_s, 4), job_);
    }

    void everyNetworkLearnsAndExplainsEachBlock() {
        const Clip clip = loadCatalog(*project_).clips().first();
        for (const Model& model : models()) {
            if (model.parts || model.streamKind != u"skeleton") continue;
            train(*project_, request(model.name, model.name, 30), job_);
            QVERIFY2(accuracy(model.name) > 0.4, qPrintable(model.name)); // chance is 0.125
            const Inspection inspection = Inspector().inspect(*project_, run(model.name), clip, job_);
            QCOMPARE(inspection.layers.size(), 3);
            QCOMPARE(inspection.layers[2].graph.weights.size(), 625U);
            QCOMPARE(inspection.layers[2].channels.size(), inspection.layers[2].graph.directedEdges ? 32U : 16U);
            QCOMPARE(inspection.layers[0].parts[7],
                     (inspection.layers[1].parts[7] + inspection.layers[2].parts[7]) / 2);
        }
    }

    void sixStreamsAreRunsWhoseLogitsAreSummed() {
        const RunRecord record = run(u"six"_s).record();
        QStringList parts;
        qint64 parameters = 0;
        float sum = 0;
        for (const RunPart& part : record.parts) {
            const RunRecord student = run(part.run).record();
            const Recipe teacher = run(student.recipe.teacher).record().recipe;
            parts << u"%1 %2 < %3 %4"_s.arg(student.recipe.model, student.recipe.input, teacher.model, teacher.input);
            parameters += student.parameters;
            sum += run(part.run).scores().logits.row(5)[3];
        }
        QCOMPARE(parts, (QStringList{"agcnnet joint < agcn joint", "agcnnet joint-rotated < agcn joint",
                                     "agcnnet bone < agcn bone", "agcnnet bone-rotated < agcn bone",
                                     "dgcnnet joint < dgnn joint", "dgcnnet joint-rotated < dgnn joint"}));
        QCOMPARE(record.parameters, parameters);
        QCOMPARE(run(u"six"_s).scores().logits.row(5)[3], sum);

        const Prediction stored = predictClips(*project_, u"six"_s, job_).predictions.first();
        const QString file = loadCatalog(*project_).clips().first().streams[0].source.path;
        QCOMPARE_LT(std::abs(predictFiles(*project_, u"six"_s, {file}, {}, job_).predictions[0].guesses[0].probability -
                             stored.guesses[0].probability),
                    1e-3F);
    }

    void aStoppedEnsembleResumesToTheSameScores() {
        CancelAt cancelling(u"bone (5 of 9), epoch 3"_s);
        QVERIFY_THROWS_EXCEPTION(Cancelled, train(*project_, request(u"stopped"_s, u"six-stream"_s, 4), cancelling));
        QCOMPARE(StoredRun::get(*project_, u"stopped"_s).state(), RunState::Stopped);
        const Curves first = run(u"stopped/joint"_s).curves();
        train(*project_, {.run = u"stopped"_s, .resume = true}, job_);
        QVERIFY(run(u"stopped"_s).scores().logits == run(u"six"_s).scores().logits);
        QVERIFY(run(u"stopped/joint"_s).curves() == first); // with its timings, so it was not trained again
    }

    void fusionsWeighAndTestOnlyWhatNoPartLearned() {
        TrainRequest other = request(u"other split"_s, u"stgcn"_s, 1);
        other.test = u"subject in (1, 9)"_s;
        train(*project_, other, job_);
        fuse(*project_, {.run = u"fused"_s, .parts = weighRuns({u"six"_s, other.run}, u"1, 0.5"_s)}, job_);
        QCOMPARE(subjectsIn(u"fused"_s, Part::Test), QSet{9});
        QCOMPARE(run(u"fused"_s).scores().logits.values()[9],
                 run(u"six"_s).scores().logits.values()[9] + run(other.run).scores().logits.values()[9] / 2);

        other.run = u"two classes"_s;
        other.where = u"class in (waving, clapping)"_s;
        train(*project_, other, job_);
        const auto refusal = [&](const QStringList& runs, const QString& weights) {
            return errorOf([&] { planFusion(*project_, {.run = u"x"_s, .parts = weighRuns(runs, weights)}); });
        };
        VERIFY_CONTAINS(refusal({u"six"_s, other.run}, {}), "same classes");
        VERIFY_CONTAINS(refusal({u"six"_s, u"fused"_s}, u"1"_s), "1 weight for 2 runs");
        VERIFY_CONTAINS(refusal({u"six"_s, u"fused"_s}, u"1,nan"_s), "not \"nan\"");
        other = request(u"x"_s, u"agcnnet"_s, 1);
        other.teacher = u"six"_s;
        VERIFY_CONTAINS(errorOf([&] { train(*project_, other, job_); }), "is a fusion");
    }

    void softTargetsPullTheAnswersToTheTeachers() {
        const auto distance = [&](const QString& weight) {
            TrainRequest asked = request(u"soft "_s + weight, u"agcnnet"_s, 15);
            asked.teacher = u"six/teacher-joint"_s;
            asked.settings.insert({{u"distillation"_s, u"0"_s}, {u"soft_targets"_s, weight}});
            train(*project_, asked, job_);
            const RunResults own(run(asked.run).record(), run(asked.run).scores(), {}),
                taught(run(asked.teacher).record(), run(asked.teacher).scores(), {});
            double sum = 0;
            for (const RunSample& sample : own.record().samples)
                sum += std::abs(own.answer(sample.clip)->confidence - taught.answer(sample.clip)->confidence);
            return sum;
        };
        QCOMPARE_LT(distance(u"30"_s), distance(u"0"_s) / 2);
    }

    void aSmallSetGetsMoreEpochsUnlessTheyAreGiven() {
        const auto epochs = [&](const QMap<QString, QString>& settings) {
            return planRun(*project_, loadCatalog(*project_), {.run = u"x"_s, .model = u"agcn"_s, .settings = settings})
                .record.recipe.settings[u"epochs"]
                .toInt();
        };
        QCOMPARE(epochs({{u"least_steps"_s, u"400"_s}, {u"batch"_s, u"16"_s}}), 100);
        QCOMPARE(epochs({{u"epochs"_s, u"3"_s}}), 3);
    }

    void aSweepHoldsOutTrainingSubjects() {
        const SweepRequest asked{.name = u"grid"_s,
                                 .base = request({}, u"stgcn"_s, 2),
                                 .varied = {u"input=joint,bone"_s, u"rate=0.01,0.02"_s},
                                 .seeds = 2,
                                 .folds = u"2"_s};
        CancelAt cancelling(u"(3 of 16)"_s);
        QVERIFY_THROWS_EXCEPTION(Cancelled, sweep(*project_, asked, cancelling));
        VERIFY_CONTAINS(errorOf([&] { swept(asked); }), "already a sweep");
        const SweepTable table = swept({.name = asked.name, .resume = true});
        QVERIFY(table.isFinished());
        const SweepResult& row = table.rows.last();
        QCOMPARE(row.title, u"input=bone, rate=0.02"_s);
        QCOMPARE(run(row.runs[3]).record().recipe.seed, 1);
        QCOMPARE(subjectsIn(row.runs[0], Part::Test), (QSet{1, 3, 5, 7}));
        QCOMPARE(subjectsIn(row.runs[0], Part::Train), subjectsIn(row.runs[1], Part::Test));
        QCOMPARE(run(row.runs[0]).scores().clips.size(), 64);
        QCOMPARE(row.accuracies[2], accuracy(row.runs[2]));
        QCOMPARE(SweepResult({.accuracies = {0.2, 0.4, 0.6}}).deviation().value_or(0), 0.2);
    }

    void leavingEachSubjectOut() {
        SweepRequest asked{
            .name = u"each"_s, .base = request({}, u"stgcn"_s, 1), .folds = u"subjects"_s, .on = u"all"_s};
        asked.base.where = u"subject in (2, 3, 10)"_s;
        const QStringList runs = swept(asked).rows.first().runs;
        QCOMPARE(runs.size(), 3);
        QCOMPARE(subjectsIn(runs[2], Part::Test), QSet{10});
        QCOMPARE(subjectsIn(runs[2], Part::Train), (QSet{2, 3}));
    }

    void everyReadyMadeComparisonRuns() {
        for (const Comparison& comparison : comparisons()) {
            if (models().get(comparison.rows.first()[u"model"].toString()).streamKind != u"skeleton") continue;
            const SweepTable table = swept(
                {.name = comparison.name, .base = request({}, {}, 1), .comparison = comparison.name, .on = u"test"_s});
            QVERIFY(table.isFinished());
            QCOMPARE(table.rows.size(), comparison.rows.size());
            QCOMPARE(table.rows.last().clips, 32);
        }
        const SweepRequest wrong{.name = u"x"_s, .base = request({}, u"agcn"_s, 1), .varied = {u"rate=0.1,fast"_s}};
        VERIFY_CONTAINS(errorOf([&] { swept(wrong); }), "not \"fast\"");
        QVERIFY(!StoredRun::find(*project_, u"x/rate=0.1/seed0-fold1"_s));
    }
};

KINELENS_TEST(EnsembleTest);
#include "ensemble_test.moc"
