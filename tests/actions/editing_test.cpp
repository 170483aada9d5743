#include "actions/annotations/class_edits.h"
#include "actions/annotations/merge_copies.h"
#include "actions/annotations/propose.h"
#include "core/base/random.h"
#include "core/query/clip_fields.h"
#include "core/store/label_store.h"
#include "tests/support/annotated_project.h"

using namespace kinelens;
using namespace kinelens::testing;

class EditingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder_;

    static inline const QStringList names{u"walk"_s, u"run"_s, u"sit"_s, u"jump"_s};

    /// The clips c0 and so on, without recordings.
    Project bareProject(int clips) const {
        Project project = Project::openOrCreate(folder_->filePath(newUuid()));
        project.database().executeScript("PRAGMA synchronous = OFF");
        for (int clip = 0; clip < clips; ++clip)
            addClip(project, u"c%1"_s.arg(clip), {});
        return project;
    }

    Project copyOf(const Project& project) const {
        const QString place = folder_->filePath(newUuid());
        put(place + u"/project.sqlite"_s, readBytes(project.folder() + u"/project.sqlite"_s));
        Project copy = Project::open(place);
        copy.database().executeScript("PRAGMA synchronous = OFF");
        return copy;
    }

    /// Some are refused, which must change nothing.
    static Changes randomEdit(const Project& project, Random& random, bool alsoClasses) {
        const QString clip = u"c%1"_s.arg(random.below(3));
        const QString& name = names[random.below(4)];
        const QString& other = names[random.below(4)];
        const QList<Interval> intervals = loadIntervals(project, clip);
        const QString id = intervals.isEmpty() ? QString() : intervals[random.below(intervals.size())].id;
        const qint64 timeUs = 1'000'000 * static_cast<qint64>(random.below(40));
        const QList<std::function<Changes(const Project&)>> plans{
            std::bind_back(labelChanges, QStringList{clip}, name),
            std::bind_back(markChanges, clip,
                           Interval{.tier = usualTier, .beginUs = timeUs, .endUs = timeUs + 3'000'000, .id = newUuid()},
                           name),
            std::bind_back(relabelChanges, clip, id, name),
            std::bind_back(remarkChanges, clip, random.below(2) == 0 ? id : QString(),
                           QMap<QString, QString>{{u"note"_s, name}}),
            std::bind_back(splitChanges, clip, id, timeUs, newUuid()),
            std::bind_back(joinChanges, clip, id),
            std::bind_back(classChanges, name, ClassPart::MergedInto, other),
            std::bind_back(classChanges, name, ClassPart::Name, other)};
        return attempt([&] { return edit(project, plans[random.below(alsoClasses ? 8 : 6)]); }).value_or(Changes());
    }

    static void settleAll(const Project& project, bool takeTheirs) {
        for (const Dispute& dispute : loadDisputes(project))
            edit(project, std::bind_back(settleChanges, QStringList{dispute.id}, takeTheirs));
    }

private Q_SLOTS:
    void init() { folder_ = std::make_unique<QTemporaryDir>(); }

    void anyEditsCanBeUndoneAndReverted() {
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            const Project project = bareProject(3);
            Random random{seed};
            QList<std::pair<QStringList, Changes>> steps;
            for (int step = 0; step < 60; ++step) {
                const QStringList before = contentsOf(project);
                steps.prepend({before, randomEdit(project, random, true)});
            }
            const Project reverted = copyOf(project);
            for (const auto& [before, undoing] : std::as_const(steps)) {
                applyChanges(project, undoing);
                QCOMPARE(contentsOf(project), before);
            }
            QList<qint64> numbers;
            for (const Edit& made : loadHistory(reverted))
                numbers << made.number;
            edit(reverted, std::bind_back(revertChanges, numbers));
            QCOMPARE(contentsOf(reverted), steps.last().first);
        }
    }

    void aCatalogFollowsEdits() {
        const Project project = bareProject(3);
        Catalog catalog = loadCatalog(project);
        Random random{1};
        for (int step = 0; step < 150; ++step)
            for (const Change& before : randomEdit(project, random, false) | std::views::reverse)
                catalog.apply(currentState(project, before));
        QCOMPARE(contentsOf(catalog), contentsOf(project));
    }

    void classesKeepTheirOldNamesForFiles() {
        const Project project = bareProject(2);
        labelClips(project, {u"c0"_s}, u"walk"_s);
        labelClips(project, {u"c1"_s}, u"stroll"_s);
        VERIFY_CONTAINS(
            errorOf([&] { applyChanges(project, classChanges(project, u"walk"_s, ClassPart::Name, u"Stroll"_s)); }),
            "already a class");
        applyChanges(project, classChanges(project, u"stroll"_s, ClassPart::MergedInto, u"walk"_s));
        applyChanges(project, classChanges(project, u"walk"_s, ClassPart::Name, u"go"_s));
        QCOMPARE(selectClips(loadCatalog(project), u"class = go"_s).size(), 2);
        QCOMPARE(ensureClass(project, u"stroll"_s).name, u"go"_s);
        labelClips(project, {u"c1"_s}, u"sit"_s);
        applyChanges(project, classChanges(project, u"sit"_s, ClassPart::Key, u"1"_s));
        QCOMPARE(classKeys(loadCatalog(project))[u"2"_s].name, u"go"_s);
        VERIFY_CONTAINS(errorOf([&] { classChanges(project, u"go"_s, ClassPart::Key, u"i"_s); }), "other than I");
    }

    void fieldsAreTypedAndCanBeQueried() {
        const Project project = bareProject(2);
        applyChanges(project, fieldChanges(u"Which hand"_s, u"choice"_s, u"left, right"_s) +
                                  fieldChanges(u"speed"_s, u"number"_s, {}));
        const auto set = [&](const QString& name, const QString& value) {
            edit(project, std::bind_back(remarkChanges, u"c1"_s, QString(), QMap<QString, QString>{{name, value}}));
        };
        set(u"which_hand"_s, u"LEFT"_s);
        set(u"speed"_s, u"2,5"_s);
        set(flagField, u"yes"_s);
        VERIFY_CONTAINS(errorOf([&] { set(u"which_hand"_s, u"foot"_s); }), "one of left, right");
        VERIFY_CONTAINS(errorOf([&] { set(u"speed"_s, u"1,500"_s); }), "takes a number");
        QCOMPARE(selectClips(loadCatalog(project), u"which_hand = left and speed > 2.4 and flagged = yes"_s).size(), 1);
    }

    void aProjectOfFormat2Opens() {
        const QString place = folder_->path();
        Database(place + u"/project.sqlite"_s, true)
            .executeScript(readBytes(KINELENS_FIXTURES u"/format2.sql"_s).constData());
        const Project project = Project::open(place);
        QCOMPARE(contentsOf(project), (QStringList{"a: walk, 0:01.000 to 0:02.000", "a|run||{}", "run", "walk"}));
        QCOMPARE(describeEdit(loadHistory(project)[1], loadCatalog(project)), u"label: walk → run"_s);
    }

    void kappaIsCohens() {
        // The usual worked example: 20 and 15 agree, and 5 and 10 do not.
        const Project ours = bareProject(50), theirs = copyOf(ours);
        for (int clip = 0; clip < 50; ++clip) {
            labelClips(ours, {u"c%1"_s.arg(clip)}, clip < 25 ? u"yes"_s : u"no"_s);
            labelClips(theirs, {u"c%1"_s.arg(clip)}, clip < 20 || clip >= 40 ? u"YES"_s : u"no"_s);
        }
        mark(ours, u"c0"_s, u"walk"_s, 0, 5);
        mark(theirs, u"c0"_s, u"walk"_s, 0, 4);
        mark(theirs, u"c0"_s, u"walk"_s, 8, 10);
        const QStringList before = contentsOf(ours);
        const MergeResult result = mergeCopy(ours, theirs.folder(), true);
        QCOMPARE(contentsOf(ours), before);
        QCOMPARE(result.onClips.kappa().value_or(0), 0.4);
        QCOMPARE(result.overTime.kappa().value_or(0), 0.4);
        QCOMPARE(std::tuple(result.taken, result.agreed, result.disputed), std::tuple(1, 36, 15));
    }

    void onlyWhatBothChangedIsDisputed() {
        const Project ours = bareProject(3);
        for (const QString& clip : {u"c0"_s, u"c1"_s, u"c2"_s})
            addImportedLabel(ours, clip, ensureClass(ours, u"walk"_s).id);
        const Project theirs = copyOf(ours);
        labelClips(ours, {u"c0"_s, u"c2"_s}, u"run"_s);
        qputenv("KINELENS_AUTHOR", "second");
        labelClips(theirs, {u"c1"_s, u"c2"_s}, u"sit"_s);
        qputenv("KINELENS_AUTHOR", "tester");
        const MergeResult result = mergeCopy(ours, theirs.folder(), false);
        QCOMPARE(contentsOf(ours).filter(u"|"), (QStringList{"c0|run||{}", "c1|sit||{}", "c2|run||{}"}));
        QCOMPARE(loadHistory(ours, u"c1"_s).first().author, u"second"_s);
        QCOMPARE(loadDisputes(ours).size(), 1);
        QCOMPARE(mergeCopy(ours, theirs.folder(), false).disputed, 0);
        // Until it is settled, the other copy keeps its own.
        QCOMPARE(mergeCopy(theirs, ours.folder(), true).disputed, 1);
        settleAll(ours, false);
        QCOMPARE(mergeCopy(theirs, ours.folder(), false).disputed, 0);
        QCOMPARE(contentsOf(theirs), contentsOf(ours));
        QCOMPARE(result.onClips.total(), 1);
    }

    void theirIntervalCanReplaceSeveralOfOurs() {
        const Project ours = bareProject(1), theirs = copyOf(ours);
        mark(ours, u"c0"_s, u"walk"_s, 0, 3);
        mark(ours, u"c0"_s, u"walk"_s, 3, 6);
        mark(theirs, u"c0"_s, u"walk"_s, 0, 6);
        QCOMPARE(mergeCopy(ours, theirs.folder(), false).disputed, 1);
        settleAll(ours, true);
        QCOMPARE(contentsOf(ours), contentsOf(theirs));
    }

    void anAcceptedProposalMeetsAMarkByHand() {
        const Project ours = bareProject(1);
        mark(ours, u"c0"_s, u"walk"_s, 0, 3, {.model = u"r"_s, .isProposal = true});
        const Project theirs = copyOf(ours);
        mark(ours, u"c0"_s, u"run"_s, 0, 3);
        edit(theirs, std::bind_back(acceptChanges, QStringList{u"c0"_s}, 0.0));
        QCOMPARE(mergeCopy(ours, theirs.folder(), false).disputed, 1);
    }

    void aDisputeEndsWhenTheyComeRound() {
        const Project ours = bareProject(1), theirs = copyOf(ours);
        labelClips(ours, {u"c0"_s}, u"walk"_s);
        labelClips(theirs, {u"c0"_s}, u"run"_s);
        QCOMPARE(mergeCopy(ours, theirs.folder(), false).disputed, 1);
        labelClips(theirs, {u"c0"_s}, u"walk"_s);
        mergeCopy(ours, theirs.folder(), false);
        QVERIFY(loadDisputes(ours).isEmpty());
    }

    void aClassThatBothAddedStaysOneWhenRenamed() {
        const Project ours = bareProject(2), theirs = copyOf(ours);
        labelClips(ours, {u"c0"_s}, u"walk"_s);
        labelClips(theirs, {u"c1"_s}, u"walk"_s);
        mergeCopy(ours, theirs.folder(), false);
        applyChanges(theirs, classChanges(theirs, u"walk"_s, ClassPart::Name, u"go"_s));
        mergeCopy(ours, theirs.folder(), false);
        QCOMPARE(contentsOf(ours), (QStringList{"c0|go||{}", "c1|go||{}", "go"}));
    }

    void copiesAgreeOnceMergedAndSettled() {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            const Project ours = bareProject(3);
            Random random{seed};
            const auto work = [&](const Project& project) {
                for (int step = 0; step < 14; ++step)
                    randomEdit(project, random, false);
            };
            work(ours);
            const Project theirs = copyOf(ours);
            for (int round = 0; round < 2; ++round) {
                work(ours);
                work(theirs);
                mergeCopy(ours, theirs.folder(), false);
                settleAll(ours, (seed + round) % 2 == 0);
                QCOMPARE(mergeCopy(theirs, ours.folder(), false).disputed, 0);
                QCOMPARE(contentsOf(theirs), contentsOf(ours));
            }
        }
    }
};

KINELENS_TEST(EditingTest);
#include "editing_test.moc"
