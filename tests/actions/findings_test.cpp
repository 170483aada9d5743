#include "actions/annotations/review_queue.h"
#include "actions/explain/explain.h"
#include "actions/findings/faults.h"
#include "actions/fuse.h"
#include "actions/label.h"
#include "actions/results/import_scores.h"
#include "actions/train/train.h"
#include "core/base/random.h"
#include "core/query/clip_fields.h"
#include "core/runs/feature_map.h"
#include "core/store/clip_store.h"
#include "importers/skeleton/ntu.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

/// On made-up scores whose figures can be worked out by hand, and on a small network of synthetic clips.
class FindingsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    JobContext job_;
    Project scored_ = Project::openOrCreate(folder_.filePath(u"scored"_s));
    Project trained_ = Project::openOrCreate(folder_.filePath(u"trained"_s));

    Table found(const QString& name, const StudyRequest& request) {
        const Project& project = request.run.startsWith(u"net") ? trained_ : scored_;
        return find(name, Study(project, loadCatalog(project), request, job_));
    }

    /// 60 clips: three classes in turn, and four subjects of 15. Each answer has a probability of 0.8.
    void addScores(const QString& run, const std::function<int(int clip)>& answer) {
        QString text = u"clip,label,a,b,c\n"_s;
        for (int clip = 0; clip < 60; ++clip) {
            QStringList row{u"c%1"_s.arg(clip), QChar(u'a' + clip % 3), "0.1", "0.1", "0.1"};
            row[2 + answer(clip)] = u"0.8"_s;
            text += csvLine(row);
            addClip(scored_, row[0], {{u"subject"_s, qint64{clip / 15}}, {u"camera"_s, qint64{clip % 2}}});
        }
        importScores(scored_, {run, put(folder_.filePath(run + u".csv"_s), text.toUtf8())}, job_);
    }

private Q_SLOTS:
    void initTestCase() {
        // Subject 3's clips of a and b are all taken for c; and, by the other run, only the first clip.
        addScores(u"old"_s, [](int clip) { return clip >= 45 ? 2 : clip % 3; });
        addScores(u"new"_s, [](int clip) { return clip == 0 ? 1 : clip % 3; });
        importPaths(trained_, {writeSmallDataset(folder_.filePath(u"clips"_s))});
        train(trained_, {.run = u"net"_s, .model = u"agcnnet"_s, .settings = tinySettings(30)}, job_);
    }

    void classesPairsAndCalibration() {
        const Table classes = found(u"classes"_s, {u"old"_s});
        QCOMPARE(classes.texts().last(),
                 (QStringList{"c", "20", "20", "100.0%", "83.9%", "100.0%", "66.7%", "80.0%", "100.0%"}));
        const Table pairs = found(u"pairs"_s, {u"old"_s});
        QCOMPARE(pairs.texts().at(1).mid(0, 4), (QStringList{u"a → c"_s, "5", "20", "25.0%"}));
        const Study study(scored_, loadCatalog(scored_), {u"old"_s}, job_);
        QCOMPARE(selectClips(study.catalog, pairs.rows[0].query, &study.results).size(), 5);
        VERIFY_CONTAINS(found(u"calibration"_s, {u"new"_s}).note, "is 18.3%. On average the run is 18.3% less sure");
    }

    void theWorstSliceIsFoundUnasked() {
        QCOMPARE(found(u"slices"_s, {u"old"_s}).texts().at(1).mid(0, 3), (QStringList{"subject 3", "15", "5"}));
        QCOMPARE(found(u"slices"_s, {u"old"_s}).rows.first().cells.last().toString(), u"yes");
        QVERIFY(std::ranges::none_of(found(u"slices"_s, {u"new"_s}).rows,
                                     [](const Table::Row& row) { return row.cells.last() == u"yes"_s; }));
        QCOMPARE(found(u"slices"_s, {.run = u"old"_s, .by = u"camera"_s}).rows.size(), 2);
        QCOMPARE(found(u"slices"_s, {.run = u"net"_s, .by = u"length"_s}).rows.size(), 4);
        VERIFY_CONTAINS(errorOf([&] { found(u"slices"_s, {.run = u"old"_s, .by = u"shoe"_s}); }),
                        "It can by: worst, camera");
    }

    void twoRunsAreComparedByMcNemarsTest() {
        // 2 (1 + 11) / 2^11
        VERIFY_CONTAINS(found(u"compare"_s, {u"new"_s, u"old"_s}).note,
                        "fixes 10 and breaks 1 against old. McNemar's exact test gives p = 0.012");
        QCOMPARE(found(u"changes"_s, {u"new"_s, u"old"_s}).texts().at(1), (QStringList{"c0", "broken", "a", "a", "b"}));
        QCOMPARE_LT(std::abs(binomialTail(4950, 10'000, 0.5) - 0.16109), 1e-4);
        fuse(scored_, {u"both"_s, {{u"old"_s}, {u"new"_s, 2}}}, job_);
        QCOMPARE(found(u"votes"_s, {u"both"_s}).texts().at(1),
                 (QStringList{"c0", "a", "b", "1", "a (80.0%)", "b (80.0%)"}));
    }

    void namesStayTextInTables() {
        const Table table{.title = u"50% \\input{x}"_s,
                          .columns = {{u"name"_s}, {u"change"_s, Table::Unit::Share}},
                          .rows = {{{u"=a_b & \"c\""_s, -0.25}}}};
        QCOMPARE(table.toCsv(), "name,change\n\"'=a_b & \"\"c\"\"\",-0.25\n");
        VERIFY_CONTAINS(table.toLatex(), "\\caption{50\\% \\textbackslash{}input\\{x\\}");
        VERIFY_CONTAINS(table.toLatex(), "=a\\_b \\& \"c\" & -25.0\\% \\\\");
    }

    void theMapKeepsGroupsTogether() {
        constexpr std::int64_t groups = 6, count = 300, width = 50;
        Array rows = Array::filled({count, width});
        Random random{0};
        for (std::int64_t at = 0; float& value : rows.values()) {
            value = static_cast<float>(0.2 * random.normal()) + (at % width == at / width % groups ? 3.0F : 0.0F);
            ++at;
        }
        std::ranges::copy(rows.row(7), rows.row(13).begin());
        const std::vector<QPointF> places = layOutMap(rows, job_);
        for (std::int64_t row = 0; row < count; ++row) {
            const auto distance = [&](std::int64_t other) {
                return other == row ? 1e9 : (places[other] - places[row]).manhattanLength();
            };
            QCOMPARE(std::ranges::min(std::views::iota(std::int64_t{0}, count), {}, distance) % groups, row % groups);
        }
        QCOMPARE(nearlyEqualRows(rows, 0.1F, job_), (std::vector<std::pair<qsizetype, qsizetype>>{{7, 13}}));
        for (const std::int64_t few : {1, 2})
            QVERIFY(std::isfinite(layOutMap(Array::filled({few, 3}), job_).at(0).x()));
    }

    void evidenceAddsUpToTheLogits() {
        const Study study(trained_, loadCatalog(trained_), {u"net"_s}, job_);
        const Clip& clip = *study.outcomes.first().clip;
        const Inspection inspection =
            Inspector().inspect(trained_, study.run, clip, job_, {study.classes()[0].id, study.classes()[5].id});
        const auto logits = study.results.scores().logits.row(study.outcomes.first().answer.row);
        for (const Explanation& layer : inspection.layers)
            QCOMPARE_LT(std::abs(std::reduce(layer.parts.begin(), layer.parts.end()) - (logits[0] - logits[5])), 1e-3);
    }

    void hidingWhatMattersChangesTheAnswer() {
        const Study study(trained_, loadCatalog(trained_), {u"net"_s}, job_);
        Inspector inspector;
        const auto waving = [&](const char* hidden) {
            const QList<Guess> guesses = inspector.guessWithout(
                trained_, study.run, study.catalog.clip(u"synthetic_a6_s09_t1"_s), Mask::parse(hidden), job_);
            return std::ranges::find(guesses, u"waving"_s, [](const Guess& guess) { return guess.actionClass.name; })
                ->probability;
        };
        QCOMPARE(waving("arms at 100-200s"), waving(""));
        QCOMPARE_LT(waving("arms"), waving("") / 2);
        VERIFY_CONTAINS(errorOf([&] { waving("tail"); }), "has no \"tail\"");
        VERIFY_CONTAINS(errorOf([&] { waving("area 0 0 1 1"); }), "no areas");

        // Over whole curves and several networks, since each kind of processor trains somewhat different ones.
        double lead = 0;
        for (const int seed : {1, 2, 3, 4}) {
            const QString run = u"net-%1"_s.arg(seed);
            train(trained_, {.run = run, .model = u"agcnnet"_s, .seed = seed, .settings = tinySettings(30)}, job_);
            for (const Table::Row& row : found(u"deletion"_s, {.run = run, .most = 32}).rows)
                lead += row.cells[3].toDouble() - row.cells[2].toDouble();
        }
        QCOMPARE_GT(lead, 0);
        QCOMPARE(found(u"attention"_s, {.run = u"net"_s, .most = 1}).columns.size(), 26);
    }

    void masksAreRead() {
        const Mask mask = Mask::parse(u"Left Hand,1-2.5s , area 0 .5 1 0.5 at 0 to 1 s"_s);
        QCOMPARE(mask.items, (QList<Hidden>{{.bodyPart = u"Left Hand"_s},
                                            {.span = {1'000'000, 2'500'000}},
                                            {{0, 1'000'000}, {}, {0, 0.5, 1, 0.5}}}));
        QVERIFY(mask.items[0].coversJoint(u"LWrist"_s) && !mask.items[0].coversJoint(u"right hand"_s));
        QVERIFY(mask.covers(0, {0.5, 0.7}) && !mask.covers(0, {0.5, 0.2}) && mask.covers(2'000'000, {0.5, 0.2}));
        for (const char* text : {"2-1s", "area 10 10 50 50", "area 0 0", "7"})
            VERIFY_CONTAINS(errorOf([&] { Mask::parse(text); }), "is not a body part");
    }

    void wrongLabelsCopiesAndBadTrackingReachTheQueue() {
        const QString wrong = u"synthetic_a6_s02_t1"_s, lost = u"synthetic_a7_s03_t9"_s;
        labelClips(trained_, {wrong}, u"standing up"_s);
        crossCheck(trained_, u"net"_s, 2, job_);
        Skeletons holed = perform(SyntheticAction::Clapping, 3, 9);
        for (std::size_t at = 0; at < holed.points.size(); at += 3)
            holed.points[at] *= 1.3F;
        importPaths(trained_, {put(folder_.filePath(lost + u".skeleton"_s), toNtuText(holed)),
                               put(folder_.filePath(u"synthetic_a1_s09_t9.skeleton"_s),
                                   toNtuText(perform(SyntheticAction::Drinking, 1, 1)))});
        const Table suspects = found(u"suspects"_s, {u"net"_s});
        QCOMPARE(suspects.rows.size(), 64);
        QVERIFY(std::ranges::contains(suspects.rows.first(6), QStringList{wrong}, &Table::Row::clips));
        QCOMPARE(found(u"tracking"_s, {u"net"_s}).text(0, 0), lost);
        QCOMPARE(found(u"duplicates"_s, {u"net"_s}).texts().at(1).mid(0, 3),
                 (QStringList{"synthetic_a5_s01_t1", "synthetic_a1_s09_t9", "the same recording"}));
        const QList<QueuedClip> queue = reviewQueue(trained_, u"net"_s, job_);
        for (const QString& id : {wrong, lost, u"synthetic_a5_s01_t1"_s})
            QVERIFY2(std::ranges::contains(queue, id, &QueuedClip::id), qPrintable(id));
    }
};

KINELENS_TEST(FindingsTest);
#include "findings_test.moc"
