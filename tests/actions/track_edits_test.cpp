#include "actions/annotations/merge_copies.h"
#include "actions/annotations/track_edits.h"
#include "actions/label.h"
#include "actions/train/train.h"
#include "core/skeleton/track_report.h"
#include "core/store/clip_store.h"
#include "core/store/run_store.h"
#include "tests/support/annotated_project.h"
#include "tests/support/program.h"
#include "tests/support/properties.h"
#include "tests/support/skeleton_files.h"
#include "tests/support/tracked_project.h"

using namespace kinelens;
using namespace kinelens::testing;
using enum Correction::Kind;

class TrackEditsTest : public QObject {
    Q_OBJECT

    using Spans = std::vector<RowRange>;

    QTemporaryDir folder_;
    int projects_ = 0;

    Project fresh() { return projectWithTracks(folder_.filePath(QString::number(++projects_))); }

    static std::shared_ptr<const SkeletonStream> tracksIn(const Project& project) {
        const Catalog catalog = loadCatalog(project);
        return project.openStream(skeletonOf(catalog.clip(u"walk"_s)))->shareAs<SkeletonStream>();
    }
    static TrackReport reportOn(const Project& project) { return TrackReport::of(*tracksIn(project), {}); }
    static Skeletons pointsIn(const Project& project) { return tracksIn(project)->asRecorded().trusted(); }

    static Changes correct(const Project& project, const Correction& asked) {
        return edit(project, std::bind_back(trackChanges, u"walk"_s, QString(), asked));
    }

private Q_SLOTS:
    void aShortLapseIsDoubtfulUntilItIsFilled() {
        const Project project = fresh();
        QCOMPARE(reportOn(project).seen, std::vector<Spans>({{{0, 20}, {25, 50}}, {{0, 30}}, {{35, 50}}}));
        QCOMPARE(reportOn(project).doubtful, Spans({{20, 25}}));
        correct(project, {.kind = Fill});
        QCOMPARE(reportOn(project).doubtful, Spans());
        const Skeletons filled = pointsIn(project);
        QCOMPARE_LT(filled.pose(22, 0)[0].distanceToPoint((filled.pose(19, 0)[0] + filled.pose(25, 0)[0]) / 2), 1e-4F);
    }

    void tracksAreSwappedJoinedDeletedAndChosen() {
        const Project project = fresh();
        correct(project, {.kind = Main, .person = 2});
        QCOMPARE(reportOn(project).mainPerson, 2);
        correct(project, {.kind = Join, .person = 1, .other = 2});
        QCOMPARE(reportOn(project).mainPerson, 1);
        correct(project, {.kind = Swap, .other = 1, .frames = {.begin = 22}});
        correct(project, {.kind = Delete, .person = 1, .frames = {0, 10}});
        QCOMPARE(reportOn(project).seen, std::vector<Spans>({{{0, 20}, {22, 30}, {35, 50}}, {{10, 22}, {25, 50}}, {}}));
        QCOMPARE_GT(pointsIn(project).pose(49, 0)[0].x(), 40);
    }

    void whatMakesNoSenseIsRefused() {
        const Project project = fresh();
        for (const auto& [asked, words] : std::vector<std::pair<Correction, QString>>{
                 {{.kind = Delete, .person = 3}, "no person 4"},
                 {{.kind = Swap}, "two different people"},
                 {{.kind = Join, .other = 1}, "seen at once"},
                 {{.kind = Fill, .person = 1}, "no gap"},
                 {{.kind = Delete, .frames = {20, 25}}, "none of those frames"},
                 {{.kind = Delete, .frames = {50, 60}}, "from 0 to 49"},
                 {{.kind = Move, .frames = {3, 4}, .points = {{INFINITY, 0, 0}}}, "finite"}}) {
            const QString message = errorOf(std::bind_front(correct, std::cref(project), asked));
            QVERIFY2(message.contains(words), qPrintable(message));
        }
        QVERIFY(loadHistory(project).isEmpty());
    }

    void anyFramesReadAloneAsInTheWholeAndUndoGivesTheEstimateBack() {
        const Project project = fresh();
        project.database().executeScript("PRAGMA synchronous = OFF");
        const Skeletons estimate = pointsIn(project);
        QVERIFY(rc::check([&] {
            const auto someFrames = [] {
                const qint64 first = *rc::gen::inRange(0, 50);
                return RowRange{first, first + *rc::gen::inRange<qint64>(1, 51 - first)};
            };
            Changes undoing;
            for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
                Correction asked{.kind = *rc::gen::element(Swap, Join, Delete, Main, Move, Fill),
                                 .person = *rc::gen::element(0, 1, 2),
                                 .other = *rc::gen::element(0, 1, 2),
                                 .frames = someFrames()};
                if (asked.kind == Move) asked.points = {{9, 8, missingValue}};
                undoing = attempt([&] { return correct(project, asked); }).value_or(Changes()) + undoing;
            }
            const RowRange frames = someFrames();
            Skeletons whole = pointsIn(project);
            const Skeletons part = tracksIn(project)->asRecorded(frames).trusted();
            applyChanges(project, undoing);
            const qsizetype perFrame = whole.people * whole.joints();
            whole.points = {whole.points.begin() + frames.begin * perFrame,
                            whole.points.begin() + frames.end * perFrame};
            RC_ASSERT(largestDistance(part, whole) == 0);
            RC_ASSERT(largestDistance(pointsIn(project), estimate) == 0);
        }));
    }

    void correctedTracksAreNotFoundAgain() {
        const Project project = fresh();
        correct(project, {.kind = Delete, .person = 2});
        JobContext job;
        const MadeStreams made = makeStreams(project, {.again = true}, {.role = poseRole}, job);
        VERIFY_CONTAINS(made.problems.join(u' '), "corrected");
        QVERIFY(reportOn(project).seen.at(2).empty());
    }

    void correctionsComeAlongInAMerge() {
        const Project ours = fresh(), theirs = fresh();
        correct(theirs, {.kind = Fill});
        QCOMPARE(mergeCopy(ours, theirs.folder(), false).taken, 1);
        QCOMPARE(largestDistance(pointsIn(ours), pointsIn(theirs)), 0);
    }

    void theSameSwapCountsOnceAndRivalsAreDisputed() {
        const Project ours = fresh(), theirs = fresh();
        for (const Project* project : {&ours, &theirs})
            correct(*project, {.kind = Swap, .other = 1, .frames = {0, 10}});
        correct(ours, {.kind = Delete, .person = 2});
        correct(theirs, {.kind = Join, .person = 1, .other = 2, .frames = {30, 50}});
        const MergeResult result = mergeCopy(ours, theirs.folder(), false);
        QCOMPARE(std::tuple(result.taken, result.agreed, result.disputed), std::tuple(0, 1, 1));
        applyChanges(ours, settleChanges(ours, {loadDisputes(ours).first().id}, true));
        mergeCopy(theirs, ours.folder(), false);
        QCOMPARE(largestDistance(pointsIn(ours), pointsIn(theirs)), 0);
        QCOMPARE_GT(pointsIn(ours).pose(0, 0)[0].x(), 40);
    }

    void aCorrectionFitsOnlyItsOwnTracks() {
        const Project project = fresh();
        Changes changes = trackChanges(project, u"walk"_s, {}, {.kind = Fill});
        changes.first().state[u"fingerprint"] = u"another"_s;
        VERIFY_CONTAINS(errorOf([&] { applyChanges(project, changes); }), "other tracks");
    }

    void intervalsWithNobodyAreLeftOut() {
        const Project project = fresh();
        for (int index = 0; index < 10; ++index)
            mark(project, u"walk"_s, index % 2 == 0 ? u"a"_s : u"b"_s, 0.2 * index, 0.2 * index + 0.15);
        for (const qsizetype person : {0, 1})
            correct(project, {.kind = Delete, .person = person, .frames = {0, 5}});
        JobContext job;
        train(project, {.run = u"run"_s, .model = u"agcnnet"_s, .settings = tinySettings(1)}, job);
        VERIFY_CONTAINS(StoredRun::get(project, u"run"_s).record().notes.join(u' '), "1 interval with nobody");
    }

    void aRecordedSkeletonComesFirstAndBothAreExported() {
        const Project project = fresh();
        const QDir beside(QFileInfo(project.folder()).path());
        importPaths(project,
                    {put(beside.filePath(u"walk.skeleton"_s), toNtuText(perform(SyntheticAction::Waving, 1, 1)))});
        QCOMPARE(tracksIn(project)->details()[u"layout"], u"kinect-v2"_s);
        labelClips(project, {u"walk"_s}, u"a"_s);
        QCOMPARE(Program().run({"export", project.folder(), beside.filePath(u"out"_s), "--format", "folders"}).code, 0);
        QCOMPARE(QDir(beside.filePath(u"out/a"_s)).entryList({u"*.npy"_s}), QStringList({"walk-pose.npy", "walk.npy"}));
    }

    void tracksGoWithAVideoThatHasChanged() {
        const Project project = fresh();
        importPaths(project, {putVideo(QFileInfo(project.folder()).dir().filePath(u"walk.mp4"_s), 7)});
        QVERIFY(!project.storedStream(skeletonOf(loadCatalog(project).clip(u"walk"_s))).fileIsThere());
    }

    void theCommandDoesTheSame() {
        const Project project = fresh();
        const auto tracks = [&](const QStringList& more) {
            return Program().run(QStringList{"tracks", project.folder(), "walk"} + more);
        };
        VERIFY_CONTAINS(tracks({}).output, "0-19, 25-49");
        VERIFY_CONTAINS(tracks({"--delete", "2", "--from", "10", "--to", "29"}).output, "frames 10 to 29");
        QCOMPARE(tracks({"--json"}).json()[u"people"][1][u"frames"].toArray(), QJsonArray({QJsonArray{0, 9}}));
        QCOMPARE(tracks({"--move", "1", "left wrist", "3", "4.5", "--from", "7"}).code, 0);
        QCOMPARE(pointsIn(project).pose(7, 0)[15], QVector3D(3, 4.5F, 0));
        VERIFY_CONTAINS(tracks({"--move", "1", "tail", "3", "4", "--from", "7"}).messages, "no joint");
        QCOMPARE(tracks({"--main", "1", "--delete", "2"}).code, 2);
    }
};

KINELENS_TEST(TrackEditsTest);

#include "track_edits_test.moc"
