#include "actions/annotations/class_edits.h"
#include "actions/annotations/propose.h"
#include "actions/annotations/review_queue.h"
#include "actions/predict.h"
#include "actions/report.h"
#include "actions/train/plan_run.h"
#include "actions/train/train.h"
#include "core/query/clip_fields.h"
#include "tests/support/annotated_project.h"

using namespace kinelens;
using namespace kinelens::testing;

class ProposalsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    JobContext job_;

private Q_SLOTS:
    void aRunOnIntervalsFindsThemInOtherTakes() {
        const Project project = projectOfTakes(folder_.filePath(u"takes"_s), 8, true);
        train(project, {.run = u"r"_s, .model = u"agcnnet"_s, .test = u"subject > 6"_s, .settings = tinySettings(40)},
              job_);
        const Report tested = report(project, u"r"_s);
        QCOMPARE(tested.evaluation.overall.clips, 24);
        QCOMPARE(tested.evaluation.classes.last().actionClass.name, u"(background)"_s);

        const Proposals made = propose(project, u"r"_s, {}, job_);
        QCOMPARE(std::pair(made.clips, made.judged.wanted), std::pair(2LL, 12LL));
        QCOMPARE_GT(made.judged.f1(), 0.7);
        QCOMPARE(selectClips(loadCatalog(project), u"proposed = yes and intervals = 6"_s).size(), 2);
        QCOMPARE(reviewQueue(project, u"r"_s, job_).size(), 2);

        // With the people's own gone, there is room for the proposals.
        for (const Interval& interval : loadIntervals(project, u"take_8"_s))
            if (!interval.isProposal) applyChanges(project, {{Topic::Interval, u"take_8"_s, interval.id}});
        edit(project, std::bind_back(acceptChanges, QStringList{u"take_8"_s}, 0.0));
        edit(project, std::bind_back(rejectChanges, QStringList{u"take_7"_s}));
        const QStringList decided = contentsOf(project);
        QCOMPARE(propose(project, u"r"_s, {}, job_).intervals, 0);
        QCOMPARE(contentsOf(project), decided);
        VERIFY_CONTAINS(decided.filter(u"take_8:"_s).first(), "accepted from r");
    }

    void aLoneTakeIsSplitInTime() {
        const Project project = projectOfTakes(folder_.filePath(u"one"_s), 1, true);
        qint64 trainedToUs = 0, testedFromUs = std::numeric_limits<qint64>::max();
        for (const RunSample& sample :
             planRun(project, loadCatalog(project), {.run = u"r"_s, .model = u"agcnnet"_s}).record.samples)
            if (const Piece piece = sample.piece.value_or(Piece()); sample.part == Part::Train)
                trainedToUs = std::max(trainedToUs, piece.endUs);
            else
                testedFromUs = std::min(testedFromUs, piece.beginUs);
        QVERIFY(trainedToUs > 0 && trainedToUs <= testedFromUs && testedFromUs < 100'000'000);
    }

    void aRunOnClipsProposesQueuesAndFollowsItsClasses() {
        const Project project = Project::openOrCreate(folder_.filePath(u"clips"_s));
        importPaths(project, {writeSmallDataset(folder_.filePath(u"recordings"_s))});
        QStringList bare;
        for (int action = 1; action <= 8; ++action)
            bare << u"synthetic_a%1_s01_t1"_s.arg(action);
        labelClips(project, bare, {});
        train(project, {.run = u"r"_s, .model = u"agcnnet"_s, .settings = tinySettings(20)}, job_);

        const QList<QueuedClip> queue = reviewQueue(project, u"r"_s, job_).first(8);
        QVERIFY(std::ranges::is_permutation(queue, bare, {}, &QueuedClip::id));
        QCOMPARE(queue.first().doubt, std::ranges::max(queue, {}, &QueuedClip::doubt).doubt);

        QCOMPARE(propose(project, u"r"_s, {}, job_).labels, 8);
        QCOMPARE(loadCatalog(project).clip(bare[5]).label, QString());
        edit(project, std::bind_back(confirmChanges, QStringList{bare[5]}, true));
        edit(project, std::bind_back(rejectChanges, QStringList{bare[0]}));
        QCOMPARE(loadCatalog(project).clip(bare[5]).model, u"r"_s);
        QCOMPARE(propose(project, u"r"_s, {}, job_).labels, 6);

        const Evaluation before = report(project, u"r"_s).evaluation;
        applyChanges(project,
                     classChanges(project, before.classes[1].actionClass.name, ClassPart::MergedInto, u"writing"_s));
        applyChanges(project, classChanges(project, u"writing"_s, ClassPart::Name, u"fiddling"_s));
        const Report after = report(project, u"r"_s);
        QCOMPARE(after.evaluation.classes.size(), 7);
        QCOMPARE(after.evaluation.classes[0].actionClass.name, u"fiddling"_s);
        QCOMPARE(after.evaluation.classes[0].tally.clips, 8);
        QCOMPARE(after.evaluation.relabelled, 0);
        VERIFY_CONTAINS(after.record.notes.join(u' '), "Merges have made 7 classes of the 8");
        QCOMPARE(
            predictFiles(project, u"r"_s, {folder_.filePath(u"recordings/synthetic_a2_s02_t1.skeleton"_s)}, {}, job_)
                .predictions.first()
                .guesses.size(),
            5);
    }
};

KINELENS_TEST(ProposalsTest);
#include "proposals_test.moc"
