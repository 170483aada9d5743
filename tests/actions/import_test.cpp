#include "actions/label.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "importers/skeleton/ntu.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

class ImportTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder_;
    std::unique_ptr<Project> project_;

    QString path(const char* relative) const { return folder_->filePath(QString(relative)); }

    QString record(const char* relative, int take) const {
        return put(path(relative), toNtuText(perform(SyntheticAction::Waving, 1, take)));
    }

    /// "id=label" for each clip.
    QStringList contents() const {
        const Catalog catalog = loadCatalog(*project_);
        QStringList clips;
        for (const Clip& clip : catalog.clips())
            clips << clip.id + u'=' + catalog.className(clip.label);
        return clips;
    }

private Q_SLOTS:
    void init() {
        folder_ = std::make_unique<QTemporaryDir>();
        project_ = std::make_unique<Project>(Project::openOrCreate(path("my 项目")));
    }

    void patternLabelsAndBadFilesAreListed() {
        record("in/wave/s03_a.skeleton", 1);
        record("in/wave/s04_b.skeleton", 2);
        record("in/big clap/s04_b.skeleton", 3);
        record("in/loose.skeleton", 4);
        put(path("in/wave/s05_c.skeleton"), "3\n1\n");
        put(path("in/notes.txt"), "recorded on a Monday");

        const ImportResult result = importPaths(*project_, {path("in")}, u"{class}/s{subject}_{*}"_s);
        QCOMPARE(contents(),
                 (QStringList{u"big clap/s04_b=big clap"_s, u"loose="_s, u"s03_a=wave"_s, u"wave/s04_b=wave"_s}));
        QCOMPARE(loadCatalog(*project_).clip(u"s03_a"_s).attributes.value(u"subject"_s), QVariant(3));
        QCOMPARE(result.problems.size(), 1);
        VERIFY_CONTAINS(result.problems[0].path, "s05_c");
        VERIFY_CONTAINS(result.problems[0].text, "cut off");
        VERIFY_CONTAINS(errorOf([&] { importPaths(*project_, {path("in")}, u"{class}-x"_s); }), "fits none");
    }

    void importingAgainAddsOnlyWhatIsMissing() {
        record("in/wave/a.skeleton", 1);
        record("in/wave/b.skeleton", 2);
        importPaths(*project_, {path("in")});
        labelClips(*project_, {u"a"_s}, u"clap"_s);

        QVERIFY(QDir().rename(path("in"), path("moved")));
        record("moved/wave/c.skeleton", 3);
        const ImportResult result = importPaths(*project_, {path("moved")}, u"{class}/{*}"_s);
        QCOMPARE(contents(), (QStringList{u"a=clap"_s, u"b=wave"_s, u"c=wave"_s}));
        QCOMPARE(result.added, 1);
        QCOMPARE(result.alreadyThere, 2);
    }

    void anotherFileWithATakenNameIsAnotherClip() {
        for (int round = 0; round < 2; ++round) {
            importPaths(*project_, {record("phone1/IMG_1.skeleton", 1)});
            importPaths(*project_, {record("phone2/IMG_1.skeleton", 2)});
            QCOMPARE(contents(), (QStringList{u"IMG_1="_s, u"IMG_1~2="_s}));
        }
    }

    void aProjectOpensAfterItMovesAndItsSourcesGo() {
        importPaths(*project_, {record("in/a.skeleton", 1)});
        const QString from = std::exchange(project_, nullptr)->folder();
        QVERIFY(QDir(path("in")).removeRecursively() && QDir().rename(from, path("elsewhere")));
        const Project moved = Project::open(path("elsewhere"));
        const auto stream = moved.openStream(loadCatalog(moved).clip(u"a"_s).streams.first());
        QCOMPARE(std::ssize(stream->activity({})), perform(SyntheticAction::Waving, 1, 1).frames());
    }

    void ntuBringsItsClassesSplitsAndSkipList() {
        record("ntu/S001C001P001R001A012.skeleton", 1);
        record("ntu/S002C002P003R001A029.skeleton", 2);
        record("ntu/S002C003P003R001A029.skeleton", 3);
        put(path("ntu/NTU_RGBD_samples_with_missing_skeletons.txt"),
            "Leave these out.\r\n\r\nS002C003P003R001A029\r\n");
        importPaths(*project_, {path("ntu")});
        QCOMPARE(contents().size(), 2);
        QCOMPARE(loadCatalog(*project_).classes().size(), 60);
        const QList<Split> splits = loadSplits(*project_);
        const QString first = u"S001C001P001R001A012"_s, second = u"S002C002P003R001A029"_s;
        QCOMPARE(splits[0].name, u"xsub"_s);
        QVERIFY(splits[0].parts[first] == Part::Train && splits[0].parts[second] == Part::Test);
        QVERIFY(splits[1].parts[first] == Part::Test && splits[1].parts[second] == Part::Train);

        importPaths(*project_, {record("more/S018C001P045R001A120.skeleton", 4)});
        QCOMPARE(loadCatalog(*project_).classes().size(), 120);
        QCOMPARE(loadSplits(*project_)[0].parts.value(u"S018C001P045R001A120"_s, Part::Test), Part::Train);
    }

    void allOfUtdMhad() {
        const QString data = realData(u"skeleton/utd_mhad"_s);
        if (data.isEmpty()) return;
        QCOMPARE(importPaths(*project_, {data}).labelled, 861);
        QCOMPARE(loadCatalog(*project_).classes().size(), 27);
        QCOMPARE(std::ranges::count(loadSplits(*project_).first().parts, Part::Test), 430);
    }

    void allOfNucla() {
        const QString data = realData(u"skeleton/nucla/all_sqe"_s);
        if (data.isEmpty()) return;
        const ImportResult result = importPaths(*project_, {data});
        QVERIFY(result.problems.isEmpty());
        QCOMPARE(result.labelled, 1484);
        const Catalog catalog = loadCatalog(*project_);
        QCOMPARE(std::ranges::count(loadSplits(*project_).first().parts, Part::Test), 464);
        // The files also hold their class's number, which the importer does not read.
        for (const Clip& clip : catalog.clips())
            QCOMPARE(clip.label,
                     catalog.classes().at(readJsonObject(clip.streams[0].source.path).value(u"label").toInt() - 1).id);
        QCOMPARE(catalog.clip(u"a02_s09_e04_v02"_s).streams[0].details[u"frames"].toInt(), 1);
    }
};

KINELENS_TEST(ImportTest);
#include "import_test.moc"
