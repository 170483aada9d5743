#include "actions/explain/explain.h"
#include "actions/predict.h"
#include "actions/report.h"
#include "actions/sweep/comparisons.h"
#include "actions/sweep/sweep.h"
#include "actions/sweep/sweep_table.h"
#include "actions/train/plan_run.h"
#include "actions/train/train.h"
#include "core/store/clip_store.h"
#include "tests/support/event_files.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

/// Event data sets, from their folders to their scores.
class EventProjectsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    JobContext job_;

    /// Walker 1 walks to the right and walker 2 to the left, so their counts over the whole clip are alike.
    static QByteArray walkOf(int walker, int take) {
        QByteArray text;
        for (int index = 0; const Event& event : randomEvents(600, {16, 60}, take, 2000)) {
            const int along = index++ / 6;
            text += u"%1 %2 %3 %4\n"_s.arg(event.t)
                        .arg(event.x + (walker == 1 ? along : 100 - along))
                        .arg(event.y + take)
                        .arg(event.on)
                        .toUtf8();
        }
        return text;
    }

    Project walks() {
        Project project = Project::openOrCreate(folder_.filePath(u"walkers"_s));
        if (!loadCatalog(project).clips().isEmpty()) return project;
        for (int take = 0; take < 24; ++take)
            for (const int walker : {1, 2})
                put(folder_.filePath(
                        QString::asprintf("casia/%03d-nm-%02d-%03d.txt", walker, take / 4 + 1, take % 4 * 18)),
                    walkOf(walker, take));
        importPaths(project, {folder_.filePath(u"casia"_s)});
        return project;
    }

    static qsizetype countOf(const Split& split, Part part) { return split.parts.values().count(part); }

private Q_SLOTS:
    void realFolderTreesAndListsGiveLabelsAndSplits() {
        const QString data = realData(u"events"_s);
        if (data.isEmpty()) return;
        for (const auto& [name, train, test, clip, label] :
             {std::tuple("dvs_sign_v2e", 200, 50, "test/13/2", "13"), {"nmnist_small", 1000, 100, "60001", "7"}}) {
            const Project project = Project::openOrCreate(folder_.filePath(name));
            const ImportResult result = importPaths(project, {data + u'/' + name});
            QCOMPARE(result.labelled, train + test);
            QCOMPARE(result.repairs.size(), 1); // the guess, once
            const Catalog catalog = loadCatalog(project);
            QCOMPARE(catalog.className(catalog.clip(clip).label), label);
            QCOMPARE(countOf(loadSplits(project).at(0), Part::Train), train);
            QCOMPARE(countOf(loadSplits(project).at(0), Part::Test), test);
        }
    }

    void aFolderThatIsMerelyCalledTestGivesNoLabels() {
        const QString path = put(folder_.filePath(u"home/test/recordings/a.txt"_s), walkOf(1, 0));
        QCOMPARE(findFiles({.paths = {path}}, job_).files[0].className, QString());
        put(folder_.filePath(u"home/train/other/b.txt"_s), walkOf(1, 1));
        QCOMPARE(findFiles({.paths = {path}}, job_).files[0].className, u"recordings");
    }

    void gestureSheetsGiveIntervalsAndClips() {
        const Events events = randomEvents(2000, {128, 128}, 0, 10'000);
        const QString set = folder_.filePath(u"gesture"_s);
        for (const char* name : {"user01_led", "user25_lab"})
            put(u"%1/%2.aedat"_s.arg(set, name), aedat3Of(events));
        const Project project = Project::openOrCreate(folder_.filePath(u"gestures"_s));
        importPaths(project, {set});
        // The sheets come later than their recordings.
        for (const char* name : {"user01_led", "user25_lab"})
            put(u"%1/%2_labels.csv"_s.arg(set, name),
                "class,startTime_usec,endTime_usec\r\n8,1000000,2500000\r\n2,4000000,5000000\r\n");
        QCOMPARE(importPaths(project, {set}).intervals, 4);
        QCOMPARE(importPaths(project, {set}).intervals, 0);

        const Catalog catalog = loadCatalog(project);
        QCOMPARE(catalog.clips().size(), 6);
        QCOMPARE(catalog.classes().size(), 11);
        const QList<Interval>& intervals = catalog.clip(u"user25_lab"_s).intervals;
        QCOMPARE(intervals.size(), 2);
        QCOMPARE(intervals[0].beginUs, 1'000'000 - events[0].t);
        const Clip& excerpt = catalog.clips().at(4);
        QCOMPARE(catalog.className(excerpt.label), u"arm roll");
        QCOMPARE(loadSplits(project).at(0).parts.value(excerpt.id), Part::Test);
        Events expected = events;
        std::erase_if(expected, [](const Event& event) { return event.t < 1'000'000 || event.t >= 2'500'000; });
        QCOMPARE(dynamic_cast<const EventStream&>(*project.openStream(excerpt.streams[0]))
                     .read({}, EventStream::As::Recorded),
                 expected);

        put(set + u"/user01_led_labels.csv"_s, "class,startTime_usec,endTime_usec\n8,1000000,2600000\n");
        VERIFY_CONTAINS(importPaths(project, {set}).problems.value(0).text, "keeps the earlier ones");
        put(set + u"/user03_led.aedat"_s, aedat3Of(randomEvents(900, {128, 128}, 1, 10'000)));
        put(set + u"/user03_led_labels.csv"_s,
            "class,startTime_usec,endTime_usec\n1,50000,900000\n2,50000,300000\n3,900000,990000\n");
        QCOMPARE(importPaths(project, {set}).intervals, 3);
        const QList<Clip> added = loadCatalog(project).clips().last(3); // those that overlap count as copies
        QCOMPARE(added[0].streams[0].source.fingerprint, added[1].streams[0].source.fingerprint);
        QCOMPARE_NE(added[0].streams[0].source.fingerprint, added[2].streams[0].source.fingerprint);
        put(set + u"/user02_led_labels.csv"_s, "class,startTime_usec,endTime_usec\n1,5,9\n");
        VERIFY_CONTAINS(importPaths(project, {set}).problems.value(0).text, "not among these");
    }

    void aLongRecordingIsStoredInAFileOfItsOwn() {
        const Events events = randomEvents(2'200'000, {128, 128});
        const Project project = Project::openOrCreate(folder_.filePath(u"long"_s));
        put(project.folder() + u"/arrays/killed.h5.part"_s, "left by an import that was killed");
        importPaths(project, {put(folder_.filePath(u"long.aedat"_s), aedat3Of(events)),
                              put(folder_.filePath(u"short.txt"_s), walkOf(1, 0))});
        QCOMPARE(QDir(project.folder() + u"/arrays"_s).entryList(QDir::Files).size(), 2);
        const Catalog catalog = loadCatalog(project);
        for (const Clip& clip : catalog.clips()) {
            const Events stored = dynamic_cast<const EventStream&>(*project.openStream(clip.streams[0]))
                                      .read({}, EventStream::As::Recorded);
            QVERIFY(clip.id == u"long" ? stored == events : stored.size() == 600);
        }
    }

    void everyModelLearnsWhichWayTheWalkerGoes() {
        const Project project = walks();
        for (const char* model : {"ev-gait-3dgraph", "ev-gait-img", "lstm-cnn", "2dgraph-3dcnn"}) {
            QMap<QString, QString> settings{{u"epochs"_s, u"15"_s},
                                            {u"batch"_s, u"8"_s},
                                            {u"test_samplings"_s, u"1"_s},
                                            {u"hot_pixels"_s, u"10"_s}};
            settings[QString(model).contains(u"graph") ? u"nodes"_s : u"side"_s] = u"32"_s;
            if (model == u"ev-gait-3dgraph"_s) settings[u"keep_time"_s] = u"yes"_s;
            train(project, {.run = model, .model = model, .settings = settings}, job_);
            const Tally tally = report(project, model).evaluation.overall;
            QCOMPARE(tally.clips, 16);
            QVERIFY2(tally.correct >= 15, model);
            const Predictions outside =
                predictFiles(project, model, {put(folder_.filePath(u"new.txt"_s), walkOf(2, 30))}, {}, job_);
            QCOMPARE(outside.predictions.at(0).guesses.at(0).actionClass.name, u"002");

            const Study study(project, loadCatalog(project), {.run = model, .forClass = u"001"_s}, job_);
            const auto explained = [&](const char* hidden) {
                return explainClips(study, {study.outcomes.first().clip}, Mask::parse(hidden), {}).first();
            };
            const ExplainedClip whole = explained("100-200s");
            QCOMPARE(whole.guessesWithout.first().probability, whole.guesses.first().probability);
            QVERIFY2(whole.measure.startsWith(u"evidence") && whole.times.first().weight != whole.times.last().weight,
                     model);
            QVERIFY2(explained("area 0 0 1 1").guessesWithout.first().probability != whole.guesses.first().probability,
                     model);
        }
    }

    void thePapersStudiesCanAllStart() {
        const Project project = walks();
        const Catalog catalog = loadCatalog(project);
        for (const char* name : {"box-size", "radius", "last-cell", "graph-kernels", "image-kernels", "image-channels",
                                 "training-amount", "event-models"})
            for (const char* preset : {"quick", "paper", "best"})
                QCOMPARE_GE(planSweep(project, catalog, {.name = name, .base = {.preset = preset}, .comparison = name})
                                .rows.size(),
                            4);
        VERIFY_CONTAINS(
            planRun(project, catalog,
                    {.run = u"few"_s, .model = u"ev-gait-img"_s, .settings = {{u"train_share"_s, u"0.25"_s}}})
                .summary(),
            "8 training clips and 16 test clips");

        const SweepPlan plan = sweep(project,
                                     {.name = u"angles"_s,
                                      .base = {.settings = {{u"epochs"_s, u"1"_s}, {u"test_samplings"_s, u"1"_s}}},
                                      .comparison = u"viewing-angle"_s,
                                      .on = u"test"_s},
                                     job_);
        const SweepTable table = tabulate(project, catalog, plan);
        QCOMPARE(table.rows.size(), 10);
        QCOMPARE(table.rows[2].title, u"3DGraph by angle: 18");
        QCOMPARE(table.rows[2].clips, 4);
        QVERIFY(table.isFinished());
    }
};

KINELENS_TEST(EventProjectsTest);
#include "event_projects_test.moc"
