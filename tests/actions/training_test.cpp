#include "actions/explain/inspector.h"
#include "actions/label.h"
#include "actions/predict.h"
#include "actions/report.h"
#include "actions/train/plan_run.h"
#include "actions/train/train.h"
#include "core/store/clip_store.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

class TrainingTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::unique_ptr<Project> project_;
    JobContext job_;

    static TrainRequest request(const QString& run, int epochs) {
        return {.run = run, .model = u"agcnnet"_s, .settings = tinySettings(epochs)};
    }

    StoredRun trained(const TrainRequest& asked) {
        train(*project_, asked, job_);
        return StoredRun::getFinished(*project_, asked.run);
    }

    /// Why a request with this one field set is refused.
    QString refusal(QString TrainRequest::* field, const char* value) const {
        TrainRequest asked = request(u"refused"_s, 1);
        asked.*field = value;
        return errorOf([&] { planRun(*project_, loadCatalog(*project_), asked); });
    }

private Q_SLOTS:
    void initTestCase() {
        project_ = std::make_unique<Project>(Project::openOrCreate(folder_.filePath(u"project"_s)));
        importPaths(*project_, {writeSmallDataset(folder_.filePath(u"clips"_s))});
        TrainRequest teacher = request(u"teacher"_s, 40);
        teacher.model = u"aagcn"_s;
        trained(teacher);
        trained(request(u"student"_s, 40));
    }

    void bothModelsLearn() {
        for (const QString& run : {u"teacher"_s, u"student"_s}) {
            const Tally tally = report(*project_, run).evaluation.overall;
            QCOMPARE(tally.clips, 32);
            QCOMPARE_GT(tally.accuracy(), 0.5); // chance is 0.125
        }
    }

    void theSeedDecidesTheRun() {
        TrainRequest other = request(u"other seed"_s, 2);
        other.seed = 1;
        const NamedArrays first = trained(request(u"first"_s, 2)).weights();
        QVERIFY(trained(request(u"second"_s, 2)).weights() == first);
        QVERIFY(trained(other).weights() != first);
    }

    void distillationPullsTheFeaturesToTheTeachers() {
        TrainRequest asked = request(u"distilled"_s, 20);
        asked.teacher = u"teacher"_s;
        const double pulled = trained(asked).curves().last().featureLoss.value_or(1e9);
        asked.run = u"unweighted"_s;
        asked.settings[u"distillation"_s] = u"0"_s;
        QCOMPARE_LT(pulled, trained(asked).curves().last().featureLoss.value_or(0) / 3);
    }

    void aTeacherMayDifferInWidthAndInput() {
        TrainRequest asked = request(u"wide"_s, 10);
        asked.teacher = u"teacher"_s;
        asked.input = u"bone"_s;
        asked.settings[u"widths"_s] = u"8,24"_s;
        const StoredRun run = trained(asked);
        QCOMPARE_LT(run.curves().last().featureLoss, run.curves().first().featureLoss);
        QVERIFY(!run.weights().contains("adapter"));
    }

    void fineTuningOntoNewClassesKeepsWhatWasLearned() {
        const QString renamed = u"synthetic_a7_s01_t1"_s;
        labelClips(*project_, {renamed}, u"applauding"_s);
        const StoredRun run = trained({.run = u"tuned"_s,
                                       .model = u"agcnnet"_s,
                                       .where = u"class in (waving, applauding)"_s,
                                       .init = u"student"_s,
                                       .settings = {{u"epochs"_s, u"1"_s}, {u"rate"_s, u"0"_s}}});
        labelClips(*project_, {renamed}, u"clapping"_s);

        QCOMPARE(Catalog(run.record().classes, {}).classNames(), (QStringList{u"waving"_s, u"applauding"_s}));
        const NamedArrays parent = StoredRun::get(*project_, u"student"_s).weights(), child = run.weights();
        QVERIFY(child.at("block2.tail.temporal.mix.weight") == parent.at("block2.tail.temporal.mix.weight"));
        QVERIFY(std::ranges::equal(child.at("classifier.weight").row(0), parent.at("classifier.weight").row(5)));
    }

    void validationClipsChooseTheEpoch() {
        TrainRequest asked = request(u"validated"_s, 12);
        asked.validation = u"subject in (1, 2, 9)"_s; // 9 is a test subject, and stays one
        const StoredRun run = trained(asked);
        const RunResults results(run.record(), run.scores(), {});
        Tally tally;
        for (const RunSample& sample : results.record().samples)
            if (sample.part == Part::Validation) tally.count(results.answer(sample.clip)->predicted == sample.label);
        QCOMPARE(tally.clips, 16);
        QCOMPARE(std::ranges::max(run.curves(), {}, &EpochFigures::validationAccuracy).validationAccuracy,
                 tally.accuracy());
    }

    void wrongRequestsAreRefusedWithTheCause() {
        VERIFY_CONTAINS(refusal(&TrainRequest::run, "student"), "already a run");
        VERIFY_CONTAINS(refusal(&TrainRequest::model, "resnet"), "Choose from: agcnnet");
        VERIFY_CONTAINS(refusal(&TrainRequest::split, "xsub"), "new-subjects, 80-20");
        VERIFY_CONTAINS(refusal(&TrainRequest::where, "class = waving"), "one class");
        VERIFY_CONTAINS(refusal(&TrainRequest::where, "subject = 99"), "No labelled clip");
        VERIFY_CONTAINS(refusal(&TrainRequest::test, "subject > 0"), "to train on");
        VERIFY_CONTAINS(refusal(&TrainRequest::teacher, "nobody"), "no run \"nobody\"");
        VERIFY_CONTAINS(refusal(&TrainRequest::init, "teacher"), "cannot start from");

        TrainRequest leaking = request(u"leaking"_s, 1);
        leaking.teacher = u"teacher"_s;
        leaking.test = u"subject = 1"_s;
        VERIFY_CONTAINS(errorOf([&] { trained(leaking); }), "learned from 8 test clips");
        TrainRequest changed = request(u"student"_s, 41);
        changed.resume = true;
        VERIFY_CONTAINS(errorOf([&] { trained(changed); }), "began with epochs \"40\"");
        QVERIFY(!StoredRun::find(*project_, leaking.run));
    }

    void aLossThatExplodesStopsTheRun() {
        TrainRequest asked = request(u"exploding"_s, 30);
        asked.teacher = u"teacher"_s;
        asked.settings.insert({{u"optimiser"_s, u"sgd"_s}, {u"rate"_s, u"10"_s}, {u"distillation"_s, u"10000"_s}});
        VERIFY_CONTAINS(errorOf([&] { trained(asked); }), "finite");
        QCOMPARE(StoredRun::get(*project_, asked.run).state(), RunState::Stopped);
    }

    void storedFileAndInspectedScoresAgree() {
        const Clip clip = loadCatalog(*project_).clips().last();
        const Guess stored = predictClips(*project_, u"student"_s, job_).predictions.last().guesses.first();
        const Predictions files =
            predictFiles(*project_, u"student"_s, {clip.streams[0].source.path, u"absent.json"_s}, {}, job_);
        QCOMPARE(files.problems.size(), 1);
        const Inspection inspection =
            Inspector().inspect(*project_, StoredRun::get(*project_, u"student"_s), clip, job_);
        for (const Guess& guess : {files.predictions.first().guesses.first(), inspection.guesses.first()}) {
            QCOMPARE(guess.actionClass.id, stored.actionClass.id);
            QCOMPARE_LT(std::abs(guess.probability - stored.probability), 1e-4F);
        }
        QCOMPARE(std::ssize(inspection.layers[0].frames), clip.streams[0].details[u"frames"].toInt());
        QCOMPARE(inspection.layers[0].parts.size(), 25U);
        for (const auto& weights : {inspection.layers[0].frames, inspection.layers[0].parts})
            QVERIFY(std::ranges::all_of(weights, [](float weight) { return weight >= 0 && weight <= 1; }));
    }

    void predictScoresTheClipsThatARunLeftOut() {
        TrainRequest asked = request(u"subset"_s, 1);
        asked.where = u"subject in (1, 2, 9)"_s;
        QCOMPARE(trained(asked).scores().clips.size(), 24);
        QCOMPARE(predictClips(*project_, asked.run, job_).predictions.size(), 96);
        QCOMPARE(report(*project_, asked.run).evaluation.overall.clips, 8);
    }

    void faultyNtuClipsTrain() {
        const QString data = realData(u"skeleton/ntu_made"_s);
        if (data.isEmpty()) return;
        const Project project = Project::openOrCreate(folder_.filePath(u"ntu"_s));
        QCOMPARE(importPaths(project, {data}).added, 7);
        train(project, request(u"run"_s, 2), job_);
        const RunRecord record = report(project, u"run"_s).record;
        QCOMPARE(record.samples.size(), 7);
        QCOMPARE(record.classes.size(), 60);
        QCOMPARE(record.recipe.split, u"80-20"_s);
        QCOMPARE(record.inputShape[u"people"].toInt(), 2);
    }
};

KINELENS_TEST(TrainingTest);
#include "training_test.moc"
