#include "actions/explain/inspector.h"
#include "actions/fuse.h"
#include "actions/report.h"
#include "actions/results/import_model.h"
#include "actions/results/import_scores.h"
#include "core/base/random.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "importers/containers/nd_array.h"
#include "importers/containers/pickle_writer.h"
#include "importers/containers/zip_archive.h"
#include "importers/scores/score_file.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/test_support.h"

#include <highfive/highfive.hpp>

using namespace kinelens;
using namespace kinelens::testing;

class OutsideRunsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    JobContext job_;

    /// Three clips of two classes. The first two are right with the labels 0, 1, 0.
    static inline const Array logits{{3, 2}, std::vector{2.0F, 0.0F, -1.0F, 1.0F, 0.0F, 3.0F}};

    QString path(const QString& name) const { return folder_.filePath(name); }
    Project newProject() const { return Project::openOrCreate(path(newUuid())); }

    Tally imported(const Project& project, ScoresRequest request) {
        if (request.run.isEmpty()) request.run = newUuid();
        importScores(project, request, job_);
        return report(project, request.run).evaluation.overall;
    }

    QString pickle(const QString& name, const std::function<void(PickleWriter&)>& write) const {
        writeFile(path(name), [&](QIODevice& file) {
            PickleWriter writer(file);
            writer.begin();
            write(writer);
            writer.finish();
        });
        return path(name);
    }

private Q_SLOTS:
    void publishedScoresGiveTheExpectedCountsInAnyOrder() {
        const QString folder = realData(u"skeleton/scores"_s);
        if (folder.isEmpty()) return;
        const QString labels = folder + u"/mmnet_nucla/123/val_label.pkl"_s;
        const ClipList list = readClipList(labels, {}, 0);
        std::vector<QString> lines;
        for (const auto& [name, label] : std::views::zip(list.names, list.labels))
            lines.push_back(name + u' ' + label + u'\n');
        Random{1}.shuffle(lines);
        const QString shuffled =
            put(path(u"list.txt"_s), std::accumulate(lines.begin(), lines.end(), QString()).toUtf8());
        const Project project = newProject();
        int rows = 0;
        for (const QString& line :
             QString::fromUtf8(readText(folder + u"/EXPECTED.tsv"_s)).split(u'\n', Qt::SkipEmptyParts).mid(1)) {
            const QString file = line.section(u'\t', 0, 0);
            QList<Tally> tallies;
            if (file.endsWith(u".pkl")) {
                tallies << imported(project, {.run = file.section(u'/', -1), .file = folder + u'/' + file});
                for (const QString& given : file.startsWith(u"mmnet") ? QStringList{labels, shuffled} : QStringList())
                    tallies << imported(project, {.file = folder + u'/' + file, .labels = given});
            } else if (file.contains(u"summed")) {
                fuse(project, {u"both"_s, {{u"joint_result_2sagcn.pkl"_s}, {u"bone_result_2sagcn.pkl"_s}}}, job_);
                tallies << report(project, u"both"_s).evaluation.overall;
            } else {
                tallies << report(project, u"epoch1_test_score.pkl"_s)
                               .evaluation.classes.at(file.section(u' ', 1, 1).mid(1).toInt() - 1)
                               .tally;
            }
            for (const Tally& tally : std::as_const(tallies))
                QCOMPARE(u"%1\t%2\t%3"_s.arg(file).arg(tally.clips).arg(tally.correct), line.trimmed());
            ++rows;
        }
        QCOMPARE(rows, 14);
        const Evaluation ntu = report(project, u"epoch1_test_score.pkl"_s).evaluation;
        QCOMPARE(ntu.classes[11].actionClass.name, u"writing");
        QCOMPARE(ntu.confusion[28][11], 17);

        importPaths(project, {realData(u"skeleton/nucla/all_sqe"_s)});
        const Catalog catalog = loadCatalog(project);
        QCOMPARE(catalog.clips().size(), 1484 + 4294);
        QVERIFY(catalog.clip(u"a06_s09_e02_v03"_s).streams.at(0).source.path.endsWith(u"a06_s09_e02_v03.json"));
    }

    void mmactionsNamelessTensorsCanBeFused() {
        const QString folder = realData(u"skeleton/scores/mmaction2_fuse"_s);
        if (folder.isEmpty()) return;
        const Project project = newProject();
        QCOMPARE(imported(project, {u"joint"_s, folder + u"/joint.pkl"_s}).correct, 55);
        QCOMPARE(imported(project, {u"bone"_s, folder + u"/bone.pkl"_s}).correct, 56);
        fuse(project, {u"both"_s, {{u"joint"_s}, {u"bone"_s}}}, job_);
        QCOMPARE(report(project, u"both"_s).evaluation.overall.clips, 60);
        QCOMPARE_LT(std::ranges::max(StoredRun::get(project, u"bone"_s).scores().logits.values()), 1e-6);
    }

    void everyContainerGivesTheSameRun() {
        const QString list = put(path(u"named.csv"_s), "clip,label\r\nc.mp4,0\r\na.mp4,0\r\nb.mp4,1\r\n"),
                      inOrder = put(path(u"order.txt"_s), "a 0\nb 1\nc 0\n");
        writeZip(path(u"s.npz"_s), {{u"logits.npy"_s, toNpy(logits)},
                                    {u"names.npy"_s, npyHeader("<U1", {3}) + QByteArray("a\0\0\0b\0\0\0c\0\0\0", 12)}});
        {
            HighFive::File file(path(u"s.h5"_s).toStdString(), HighFive::File::Truncate);
            file.createDataSet("scores", std::vector<std::vector<double>>{{2, 0}, {-1, 1}, {0, 3}});
            file.createDataSet("names", std::vector<std::string>{"a", "b", "c"});
        }
        const auto rows = [](const QStringList& keys) {
            return [keys](PickleWriter& writer) {
                for (qsizetype row = 0; row < 3; ++row) {
                    if (!keys.isEmpty()) writer.text(keys[row]);
                    writer.array({{2}, std::vector(std::from_range, logits.row(row))});
                }
                keys.isEmpty() ? writer.endList() : writer.endDict();
            };
        };
        for (const auto& [file, labels] : QList<std::pair<QString, QString>>{
                 {path(u"s.npz"_s), list},
                 {path(u"s.h5"_s), list},
                 {put(path(u"s.npy"_s), toNpy(logits)), inOrder},
                 {pickle(u"pyskl.pkl"_s, rows({})), inOrder},
                 {pickle(u"ctrgcn.pkl"_s, rows({"test_0", "test_1", "test_2"})), inOrder},
                 {pickle(u"agcn.pkl"_s, rows({"a.skeleton", "b.skeleton", "c.skeleton"})), list},
                 {put(path(u"pandas.csv"_s), ",0,1,label\na,2,0,0\nb,-1,1,1\nc,0,3,0\n"), {}},
                 {put(path(u"savetxt.txt"_s), "2.0e+00 0.0e+00\n-1.0e+00 1.0e+00\n0.0e+00 3.0e+00\n"), inOrder},
                 {put(path(u"excel.csv"_s),
                      "\xEF\xBB\xBF"
                      "File;Label;p_sit;p_run\r\na;sit;0,88;0,12\r\nb;run;0,12;0,88\r\nc;sit;0,05;0,95\r\n"),
                  {}}}) {
            const Project project = newProject();
            const Tally tally = imported(project, {u"run"_s, file, labels});
            QVERIFY2(tally.clips == 3 && tally.correct == 2, qPrintable(file));
            const Scores scores = StoredRun::get(project, u"run"_s).scores();
            QCOMPARE(scores.clips, (QStringList{"a", "b", "c"}));
            QVERIFY2(std::abs(softmax(scores.logits.row(0))[0] - 0.88F) < 0.01F, qPrintable(file));
        }
    }

    void aMismatchShowsExamplesAndStoresNothing() {
        const Project project = newProject();
        const QString nameless = put(path(u"s.npy"_s), toNpy(logits)),
                      named = put(path(u"s.csv"_s), "a,2,0\nb,-1,1\nc,0,3\n");
        const auto errorFor = [&](const QString& file, const QByteArray& labels) {
            return errorOf([&] { imported(project, {.file = file, .labels = put(path(u"labels.txt"_s), labels)}); });
        };
        VERIFY_CONTAINS(errorFor(nameless, "a 0\nb 1\n"), "3 rows, and it has 2: a, b");
        VERIFY_CONTAINS(errorFor(named, "a 0\nb 1\nx 0\n"), "exactly once: c. Its own names are like a, b, x");
        VERIFY_CONTAINS(errorFor(named, "0\n1\n0\n"), "has none to join them by");
        VERIFY_CONTAINS(errorFor(named, "a 0\nb 2\nc 1\n"), "have only 2 columns");
        VERIFY_CONTAINS(errorFor(put(path(u"nan.csv"_s), "a,2,0\nb,nan,1\n"), "a 0\nb 1\n"),
                        "A score of b is not a number");
        VERIFY_CONTAINS(errorFor(put(path(u"code.pkl"_s), "cos\nsystem\n(S'true'\ntR."), {}), "Nothing was run");
        QVERIFY(loadCatalog(project).clips().isEmpty() && StoredRun::all(project).isEmpty());
    }

    void columnsAreNeverMisreadInSilence() {
        // 40 clips of b and a in turn, all right.
        const auto table = [&](const QString& header, const QStringList& labels) {
            QString text = header + u'\n';
            for (int row = 0; row < 40; ++row)
                text += u"c%1,%2,%3,%4\n"_s.arg(row)
                            .arg(labels[row % 2])
                            .arg(row / 10)
                            .arg(row % 2 == 0 ? u"0.9,0.1" : u"0.2,0.8");
            return put(path(newUuid() + u".csv"_s), text.toUtf8());
        };
        for (const auto& [header, labels] :
             QList<std::pair<QString, QStringList>>{{u"clip,label,pred_label,b,a"_s, {"b", "a"}},
                                                    {u"# clip,label,subject,b_prob,a_prob"_s, {"B", "A"}},
                                                    {u"clip,label,subject,class_1,class_2"_s, {"0", "1"}},
                                                    {u"clip,label,subject,class_1,class_2"_s, {"1", "2"}}})
            QVERIFY2(imported(newProject(), {.file = table(header, labels)}).correct == 40, qPrintable(header));
        const Project project = newProject();
        VERIFY_CONTAINS(errorOf([&] { imported(project, {.file = table(u"clip,label,subject,0,1"_s, {"b", "a"})}); }),
                        "They look more like b, a");
        const QString numbered = table(u"clip,label,subject,0,1"_s, {"0", "-100"});
        QCOMPARE(imported(project, {u"first"_s, numbered}).clips, 20);
        QCOMPARE(
            imported(project, {.file = numbered, .classes = put(path(u"classes.txt"_s), "1 sit\n2 run\n")}).correct,
            20);
        QCOMPARE(report(project, u"first"_s).evaluation.classes.first().actionClass.name, u"sit");
        QCOMPARE(loadCatalog(project).clip(u"c39"_s).attributes.value(u"subject"_s).toInt(), 3);
    }

    void attentionThatCameWithScoresIsShown() {
        const Project project = newProject();
        JobContext job;
        writeSyntheticRecordings(path(u"clips"_s), 1, 1, job);
        importPaths(project, {path(u"clips"_s)});
        Array attention = Array::filled({1, 2, 25});
        attention.values()[25 + 7] = 1;
        writeZip(path(u"a.npz"_s),
                 {{u"logits.npy"_s, toNpy(Array::filled({1, 8}))}, {u"attention.npy"_s, toNpy(attention)}});
        imported(project, {u"run"_s, path(u"a.npz"_s), put(path(u"one.txt"_s), "synthetic_a1_s01_t1.skeleton\n")});
        const Catalog catalog = loadCatalog(project);
        const Explanation shown =
            Inspector()
                .inspect(project, StoredRun::get(project, u"run"_s), catalog.clip(u"synthetic_a1_s01_t1"_s), job)
                .layers.at(0);
        QCOMPARE(shown.parts.at(7), 0.5F);
        QCOMPARE(shown.frames.front(), 0.0F);
        QCOMPARE(shown.frames.back(), 0.04F);
    }

    void hagridGivesTheLogitsOfItsOwnCode() {
        const QString folder = realData(u"skeleton/checkpoints"_s);
        if (folder.isEmpty()) return;
        Array hand = Array::filled({1, 25, 21, 2});
        auto value = hand.values().begin();
        for (int frame = 0; frame < 25; ++frame)
            for (int joint = 0; joint < 21; ++joint) {
                *value++ = static_cast<float>(300 + 80 * std::sin(0.37 * joint + 0.11 * frame));
                *value++ = static_cast<float>(200 + 60 * std::cos(0.53 * joint - 0.07 * frame));
            }
        const Project project = newProject();
        importPaths(project, {put(path(u"hand.npy"_s), toNpy(hand))});
        importModel(project, {u"hagrid"_s, folder + u"/hagrid.pth"_s}, job_);
        const Array ours = StoredRun::get(project, u"hagrid"_s).scores().logits;
        QCOMPARE(ours.shape(), (Shape{1, 40}));
        // Every fifth of MMAction2's, as tests/bench/check_published.py gets them.
        const std::array theirs{-1.99234F, -1.99234F, -1.99234F, -1.99234F, 1.59324F, -1.99234F, 11.84125F, 9.77308F};
        for (std::size_t index = 0; index < theirs.size(); ++index)
            QCOMPARE_LT(std::abs(ours.values()[5 * index] - theirs.at(index)), 1e-4);

        VERIFY_CONTAINS(
            errorOf([&] { importModel(project, {u"b"_s, folder + u"/ntu_ShiftGCN_joint_xsub.pt"_s}, job_); }),
            "It is Shift-GCN");
        VERIFY_CONTAINS(errorOf([&] {
                            importModel(project, {u"c"_s, folder + u"/2001_EfficientGCN-B0_ntu-xsub.pth.tar"_s}, job_);
                        }),
                        "It is EfficientGCN");
    }
};

KINELENS_TEST(OutsideRunsTest);
#include "outside_runs_test.moc"
