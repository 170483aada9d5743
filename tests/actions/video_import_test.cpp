#include "actions/demo/synthetic_camera.h"
#include "actions/flow.h"
#include "core/files.h"
#include "core/skeleton/skeleton_stream.h"
#include "core/store/clip_store.h"
#include "core/video/frame_files.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/video_files.h"

#include <QLineF>

using namespace kinelens;
using namespace kinelens::testing;

class VideoImportTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder_;
    std::unique_ptr<Project> project_;

    QString path(const char* name) const { return folder_->filePath(name); }
    Clip clip(const char* id) const { return loadCatalog(*project_).clip(id); }
    QString labelOf(const char* id) const { return loadCatalog(*project_).className(clip(id).label); }

    QString sidesOf(const Split& split) const {
        const QList<Part> parts = split.parts.values();
        return u"%1 %2 %3"_s.arg(split.name).arg(parts.count(Part::Train)).arg(parts.count(Part::Test));
    }

    static QImage firstFrame(const Project& project) {
        return project.openStream(loadCatalog(project).clips().at(0).streams.at(0))
            ->shareAs<VideoStream>()
            ->openFrames()
            ->at(0)({64, 48}, QImage::Format_RGB32);
    }

private Q_SLOTS:
    void init() {
        project_.reset();
        folder_ = std::make_unique<QTemporaryDir>();
        project_ = std::make_unique<Project>(Project::openOrCreate(path("lab/project")));
    }

    void ucf101HasItsSplitsWithOrWithoutTheLists() {
        const QString root = realData(u"video/"_s);
        if (root.isEmpty()) return;
        JobContext job;
        const FoundFiles listed = findFiles({.paths = {root + u"ucf101_7"_s, root + u"ucf101_splits"_s}}, job);
        QVERIFY(listed.otherFiles.isEmpty());
        QCOMPARE(importPaths(*project_, {root + u"ucf101_7"_s}).labelled, 201);
        QCOMPARE(loadCatalog(*project_).classes().size(), 101);
        QCOMPARE(labelOf("v_HandStandPushups_g01_c01"), u"HandstandPushups"_s);
        const QList<Split> splits = loadSplits(*project_);
        QCOMPARE(sidesOf(splits.at(0)), u"split1 138 63"_s);
        for (const FoundFile& file : listed.files)
            for (const Split& split : splits)
                QCOMPARE(file.member.splits.value(split.name, Part::Validation), split.parts.value(file.name));
    }

    void hmdb51AndKthTakeTheirLists() {
        const QString root = realData(u"video/"_s);
        if (root.isEmpty()) return;
        QCOMPARE(importPaths(*project_, {root + u"hmdb51"_s}).labelled, 3);
        QCOMPARE(labelOf("6arrowswithin30seconds_shoot_bow_f_nm_np1_fr_med_3"), u"shoot_bow"_s);
        QCOMPARE(loadSplits(*project_).at(0).name, u"split1"_s);
        for (int time = 0; time < 2; ++time)
            QVERIFY(importPaths(*project_, {root + u"kth"_s}).problems.isEmpty());
        const Clip boxing = clip("person01_boxing_d1_uncomp");
        QCOMPARE(boxing.intervals.size(), 4);
        QCOMPARE(boxing.intervals[1].label, boxing.label);
        QCOMPARE(std::pair(boxing.intervals[1].beginUs, boxing.intervals[1].endUs),
                 std::pair(95 * 40'000LL, 185 * 40'000LL));
        QCOMPARE(loadSplits(*project_).at(1).parts.value(u"person07_running_d3_uncomp"_s), Part::Test);
    }

    void listsInTheDataSetsFormsServeAnyVideos() {
        for (std::uint64_t seed = 0; const char* name : {"a/x_draw_sword_f_cm_np1_fr_med_0", "a/two", "a/three"})
            putVideo(path("lab/videos/") + name + u".avi"_s, 2, {}, seed++);
        put(path("lab/lists/sword_test_split2.txt"),
            "x_draw_sword_f_cm_np1_fr_med_0.avi 1 \r\ntwo.avi 2 \r\nthree.avi 0 \r\n");
        importPaths(*project_, {path("lab/videos"), path("lab/lists/sword_test_split2.txt")});
        QCOMPARE(labelOf("x_draw_sword_f_cm_np1_fr_med_0"), u"sword"_s);
        QCOMPARE(sidesOf(loadSplits(*project_).at(0)), u"split2 1 1"_s);
    }

    void aTestListNeedsNoClasses() {
        for (std::uint64_t seed = 0; const char* name : {"wave/a1", "wave/a2", "sit/b1", "sit/b2"})
            putVideo(path("lab/") + name + u".avi"_s, 2, {}, seed++);
        put(path("lab/classInd.txt"), "1 wave\n2 sit\n");
        put(path("lab/trainlist01.txt"), "wave/a1.avi 1\nsit/b1.avi 2\n");
        put(path("lab/testlist01.txt"), "wave/a2.avi\nsit/b2.avi\n");
        importPaths(*project_, {path("lab/wave"), path("lab/sit"), path("lab/classInd.txt"),
                                path("lab/trainlist01.txt"), path("lab/testlist01.txt")});
        QCOMPARE(labelOf("a2") + labelOf("b2"), u"wavesit"_s);
        QCOMPARE(sidesOf(loadSplits(*project_).at(0)), u"split1 2 2"_s);
    }

    void foldersAreClasses() {
        for (std::uint64_t seed = 0; const char* name : {"wave/1", "wave/2", "sit down/1", "stray", "wave/old/9"})
            putVideo(path("lab/videos/") + name + u".mp4"_s, 2, {}, seed++);
        put(path("lab/videos/wave/3.mp4"), "broken");
        for (const char* still : {"lab/videos/wave/1.jpg", "lab/videos/wave/2.jpg"})
            writeImage(path(still), texture({8, 8}));
        const ImportResult result = importPaths(*project_, {path("lab/videos")});
        QCOMPARE(result.problems.size(), 1);
        QCOMPARE(result.added, 5);
        QCOMPARE(labelOf("9"), u"wave"_s);
        QCOMPARE(labelOf("sit down/1"), u"sit down"_s);
        QCOMPARE(labelOf("2"), u"wave"_s);
        QCOMPARE(labelOf("stray"), QString());
    }

    void listsMayNumberFoldersCountFramesAndEndAtValidation() {
        for (std::uint64_t seed = 0; const char* name : {"wave/a 1", "wave/a 2", "sit/b 1", "sit/b 2"})
            for (int frame = 0; frame < 2; ++frame) {
                makeFolder(path("lab/in/") + name);
                writeImage(path("lab/in/") + name + u"/%1.png"_s.arg(frame), texture({8, 8}, {}, seed++));
            }
        put(path("lab/in/train.txt"), "wave/a 1 2 0\nsit/b 1 2 1\n");
        put(path("lab/in/val.txt"), "wave/a 2\nsit/b 2\n");
        importPaths(*project_, {path("lab/in")});
        QCOMPARE(labelOf("a 1") + labelOf("a 2") + labelOf("b 2"), u"wavewavesit"_s);
        QCOMPARE(sidesOf(loadSplits(*project_).at(0)), u"train-test 2 2"_s);

        writeImage(path("lab/in/wave/a 1/1.png"), texture({8, 8}, {}, 99));
        VERIFY_CONTAINS(importPaths(*project_, {path("lab/in")}).repairs.last().text, "It has changed");
        QVERIFY(!project_->storedStream(clip("a 1").streams.first()).fileIsThere());
        QCOMPARE(importPaths(*project_, {path("lab/in")}).alreadyThere, 4);
    }

    void namesThatRepeatJoinByTheirFolders() {
        JobContext job;
        for (const int index : {0, 1}) {
            const QString name = index == 0 ? u"wave/1"_s : u"sit/1"_s;
            writeFlow({.inputs = {putVideo(path("lab/videos/") + name + u".mp4"_s, 3 + index)},
                       .output = path("lab/flow/") + name},
                      job);
            importPaths(*project_, {path("lab/videos/") + name + u".mp4"_s});
        }
        importPaths(*project_, {path("lab/flow/sit")});
        QCOMPARE(clip("1~2").streams.size(), 2);
        const Project other = Project::openOrCreate(path("other"));
        VERIFY_CONTAINS(importPaths(other, {path("lab/videos"), path("lab/flow")}).summary(),
                        "4 recordings in 2 clips");
        for (const Clip& joined : loadCatalog(other).clips())
            QCOMPARE(joined.streams[0].details[u"frames"].toInt(), joined.streams[1].details[u"frames"].toInt() + 1);
    }

    void videosAreFoundAfterMoves() {
        importPaths(*project_, {putVideo(path("lab/videos/a.mp4"))});
        const QImage picture = firstFrame(*project_);
        project_.reset();
        QVERIFY(QDir().rename(path("lab/project"), path("project")));
        QCOMPARE(firstFrame(Project::open(path("project"))), picture);
        QVERIFY(QDir().rename(path("project"), path("lab/project")) && QDir().rename(path("lab"), path("moved")));
        const Project project = Project::open(path("moved/project"));
        QCOMPARE(firstFrame(project), picture);

        QVERIFY(QDir().rename(path("moved/videos"), path("elsewhere")));
        VERIFY_CONTAINS(errorOf([&] { firstFrame(project); }), "is missing");
        VERIFY_CONTAINS(importPaths(project, {path("elsewhere")}).summary(), "Found 1 recording that had moved");
        QCOMPARE(firstFrame(project), picture);
        putVideo(path("elsewhere/a.mp4"), 9);
        VERIFY_CONTAINS(errorOf([&] { firstFrame(project); }), "has changed");
    }

    void posesAndFlowJoinTheirVideoOnItsClock() {
        JobContext job;
        writeFlow({.inputs = {putVideo(path("lab/in/walk.mp4"), 10)}, .output = path("lab/in/flow/walk")}, job);
        QByteArray table = "frame,joint,x,y\n";
        for (int frame = 2; frame < 10; ++frame)
            table += u"%1,a,10,%1\n%1,b,20,30\n"_s.arg(frame).toUtf8();
        put(path("lab/in/walk.csv"), table);
        QCOMPARE(importPaths(*project_, {path("lab/in")}).clips, 1);
        const Clip walk = clip("walk");
        QCOMPARE(project_->storedStream(*walk.stream(u"flow"_s)).rate, 25 / 30.0);
        for (const auto& [kind, frame] : {std::pair("skeleton", 3), {"flow", 5}}) {
            const StreamInfo& stream = *walk.stream(kind);
            QCOMPARE(stream.toClipTime(project_->openStream(stream)->frameTimes().at(frame)), 5 * 40'000);
        }
    }

    void framesAndTheirFlowInOneFolderAreOneClip() {
        JobContext job;
        writeFlow({.inputs = {putVideo(path("walk.mp4"), 3)}, .output = path("lab/raw/walk")}, job);
        for (int frame = 0; frame < 3; ++frame)
            writeImage(path("lab/raw/walk/img_0000%1.jpg").arg(frame), texture({64, 48}));
        VERIFY_CONTAINS(importPaths(*project_, {path("lab/raw")}).summary(), "2 recordings in 1 clip");
        QCOMPARE(importPaths(*project_, {path("lab/raw")}).alreadyThere, 2);
    }

    void anNtuSkeletonKnowsItsPlaceInItsVideo() {
        const QString file = realData(u"skeleton/ntu_made/S001C001P102R001A058.skeleton"_s);
        if (file.isEmpty()) return;
        importPaths(*project_, {file, putVideo(path("S001C001P102R001A058_rgb.avi"))});
        const RecordedSkeletons recorded = project_->openStream(*clip("S001C001P102R001A058").stream(u"skeleton"_s))
                                               ->shareAs<SkeletonStream>()
                                               ->asRecorded();
        QCOMPARE(clip("S001C001P102R001A058").streams.size(), 2);
        // The file's first joint.
        QCOMPARE_LT(QLineF(recorded.projection.value_or(Projection()).of({0.5, 0, 3.2F}), {1125.625, 540}).length(),
                    0.5);
    }
};

KINELENS_TEST(VideoImportTest);
#include "video_import_test.moc"
