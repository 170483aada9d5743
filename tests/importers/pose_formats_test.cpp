#include "core/files.h"
#include "tests/support/properties.h"
#include "tests/support/skeleton_files.h"

using namespace kinelens;
using namespace kinelens::testing;

class PoseFormatsTest : public QObject, ScratchFiles {
    Q_OBJECT

    /// x, y and confidence of each joint, for somebody at `x`. The last joint is missing.
    static QByteArray keypoints(int joints, int x) {
        QByteArrayList values;
        for (int joint = 0; joint < joints - 1; ++joint)
            values << QByteArray::number(x + joint % 3) + ',' + QByteArray::number(10 + 5 * joint) + ",0.9";
        return '[' + values.join(',') + ",0,0,0]";
    }

    static QByteArray bvh(const QByteArray& frames) {
        return "HIERARCHY\nROOT Hips\n{\n OFFSET 0 0 0\n CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation "
               "Yrotation\n"
               " JOINT Left Arm {\n  OFFSET 0 10 0\n  CHANNELS 1 Zrotation\n  JOINT Hand\n  {\n   OFFSET 5 0 0\n   "
               "CHANNELS 0\n"
               "   End Site\n   {\n    OFFSET 1 0 0\n   }\n  }\n }\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n" +
               frames;
    }

    /// By the trunk or, in a close-up that shows no hips, by the nose.
    static bool isUpright(const Skeletons& skeletons) {
        const qsizetype nose = skeletons.layout->joints.indexOf(u"nose");
        const std::optional<Landmarks>& at = skeletons.layout->landmarks;
        const Pose pose = skeletons.pose(0, 0);
        return judgeUp(skeletons) == u"y" || (at && nose >= 0 && pose[nose].y() > midway(pose, at->shoulders).y());
    }

    static constexpr const char* wide = "frame,time,nose_x,nose_y,nose_score,\"tail, tip.X\",\"tail, tip.Y\"\n"
                                        "0,0,1.5,2,0.9,3,4\n1,0.25,5.5,6,0,,\n2,0.75,7.5,8,1,9,10\n";

private Q_SLOTS:
    void openPosePeopleKeepTheirPlaces() {
        for (int frame = 0; frame < 6; ++frame) {
            QByteArrayList people{"{\"pose_keypoints_2d\":" + keypoints(25, 100 + frame) + '}',
                                  "{\"pose_keypoints_2d\":" + keypoints(25, 400) + '}'};
            if (frame % 2 == 1) std::ranges::reverse(people);
            if (frame == 2) people.removeFirst();
            if (frame != 4)
                put(folder_.filePath(u"walk/v_%1_keypoints.json"_s.arg(frame + 8)),
                    R"({"version":1.3,"people":[)" + people.join(',') + "]}");
        }
        const ReadFile folder = readRecording(folder_.filePath(u"walk"_s));
        QCOMPARE(folder.clips, QStringList{u"walk"_s});
        const Skeletons skeletons = asStored(folder.recording);
        QCOMPARE(skeletons.frames(), 6);
        for (const int frame : {0, 1, 3, 5})
            QCOMPARE(skeletons.pose(frame, 0)[0].x(), 100 + frame);
        QVERIFY(!skeletons.shows(2, 0) && skeletons.pose(2, 1)[0].x() == 400 && !skeletons.shows(4, 1));
        QVERIFY(!isPresent(skeletons.pose(0, 0)[24]));

        put(folder_.filePath(u"walk/v_12_keypoints.json"_s), R"({"version":1.3,)");
        VERIFY_CONTAINS(errorOf([&] { readRecording(folder_.filePath(u"walk"_s)); }),
                        "v_12_keypoints.json: It is cut off");
    }

    void alphaPoseIdsComeBeforeNearness() {
        const auto entry = [](int frame, int id, int x) {
            return QString(uR"({"image_id": "%1.jpg", "keypoints": %2, "idx": %3})"_s.arg(frame)
                               .arg(keypoints(17, x))
                               .arg(id))
                .toUtf8();
        };
        const Skeletons skeletons = asStored(read(
            u"a.json"_s,
            '[' + QByteArrayList{entry(10, 1, 400), entry(10, 2, 100), entry(9, 1, 100), entry(9, 2, 400)}.join(',') +
                ']'));
        QCOMPARE(skeletons.layout->name, u"coco-17"_s);
        QCOMPARE(skeletons.pose(0, 0)[0].x(), 100);
        QCOMPARE(skeletons.pose(1, 0)[0].x(), 400);
    }

    void cocoFramesBecomeAClipAndStillsStayApart() {
        const QString path = put(
            folder_.filePath(u"coco.json"_s),
            R"({"categories": [{"id": 1, "keypoints": ["a", "b", "c"], "skeleton": [[1, 2], [2, 3], [3, 1]]}], "images": [
                {"id": 1, "file_name": "frame_07.png"}, {"id": 2, "file_name": "frame_08.png"}, {"id": 3, "file_name": "dog.png"}], "annotations": [
                {"image_id": 2, "keypoints": [1,2,2, 3,4,2, 0,0,0]}, {"image_id": 3, "keypoints": [1,2,2, 3,4,2, 5,6,1]}]})");
        const ReadFile file = readRecording(path, {}, u"frame"_s);
        QCOMPARE(file.clips, (QStringList{"dog", "frame"}));
        const Skeletons skeletons = asStored(file.recording);
        QVERIFY(skeletons.frames() == 2 && !skeletons.shows(0, 0) && !isPresent(skeletons.pose(1, 0)[2]));
        QCOMPARE(skeletons.layout->lines().size(), 3U);
    }

    void mediaPipeResults() {
        const QByteArray pose =
            '[' + QByteArray(R"({"x": 0.5, "y": 0.25, "z": -0.125, "visibility": 1},)").repeated(33).chopped(1) + ']';
        for (const QByteArray& text :
             QByteArrayList{'[' + pose + ",[]," + pose + ']', R"({"frames": [{"pose_landmarks": [)" + pose +
                                                                  R"(]}, {"pose_landmarks": null}, {"landmarks": )" +
                                                                  pose + "}]}"}) {
            const Skeletons skeletons = asStored(read(u"m.json"_s, text));
            QCOMPARE(skeletons.layout->name, u"mediapipe-33"_s);
            QVERIFY(skeletons.frames() == 3 && !skeletons.shows(1, 0));
            QCOMPARE(skeletons.pose(2, 0)[32], QVector3D(0.5, 0.25, -0.125));
        }
    }

    void tablesHoweverTheyAreSaved() {
        const Recording clean = read(u"t.csv"_s, wide);
        const Skeletons skeletons = asStored(clean);
        QCOMPARE(skeletons.layout->joints, (QStringList{"nose", "tail, tip"}));
        QVERIFY(!skeletons.shows(1, 0));
        QCOMPARE(skeletons.pose(2, 0)[0], QVector3D(7.5, 8, 0));
        QCOMPARE(clean.arrays.at(timesArray).values<std::int64_t>()[2], 750'000);
        const QByteArray semicolons = QByteArray(wide).replace(',', ';').replace("tail;", "tail,");
        for (const QByteArray& variant :
             QByteArrayList{semicolons, QByteArray(semicolons).replace(".5", ",5").replace("0.", "0,"),
                            QByteArray(semicolons).replace(';', '\t'),
                            "\xEF\xBB\xBFMy recording\n\n" + QByteArray(wide).replace("\n", ",\r\n"),
                            QByteArray(wide).replace(",,", ",NaN,NA")})
            QCOMPARE(read(u"t.csv"_s, variant).fingerprint(), clean.fingerprint());
        VERIFY_CONTAINS(error(u"t.csv"_s, QByteArray(wide).replace("7.5", "seven")),
                        "Line 4: expected a number in column 3");
        VERIFY_CONTAINS(error(u"t.csv"_s, QByteArray(wide).replace("7.5", "\"1,234\"")), "\"1,234\"");
        VERIFY_CONTAINS(error(u"t.csv"_s, QByteArray(wide).chopped(4)), "Line 4: it has 6 fields");
        VERIFY_CONTAINS(error(u"t.csv"_s, QByteArray(wide).replace("2,0.75", "1,0.75")), "a second time");
    }

    void longTablesAndDeepLabCut() {
        const Skeletons numbered =
            asStored(read(u"l.csv"_s, "frame,person,landmark,x,y,z\n0,b,10,1,2,3\n0,b,9,4,5,6\n1,a,9,7,8,9\n"));
        QCOMPARE(numbered.pose(0, 0)[0], QVector3D(4, 5, 6));
        QVERIFY(numbered.people == 2 && !numbered.shows(1, 0) && !isPresent(numbered.pose(1, 1)[1]));

        QCOMPARE(asStored(read(u"w.csv"_s, "x10,y10,x9,y9\n1,2,3,4\n")).pose(0, 0)[0], QVector3D(3, 4, 0));

        const Skeletons mice = asStored(read(
            u"d.csv"_s, "scorer,n,n,n,n,n,n\nindividuals,a,a,a,b,b,b\nbodyparts,snout,snout,snout,snout,snout,snout\n"
                        "coords,x,y,likelihood,x,y,likelihood\n0,1,2,0.9,3,4,0.9\n1,5,6,0.5,7,8,0.7\n"));
        QVERIFY(mice.people == 2 && !mice.shows(1, 0));
        QCOMPARE(mice.pose(1, 1)[0], QVector3D(7, 8, 0));
    }

    void bvhRotationsApplyInOrder() {
        const Recording recording = read(u"a.bvh"_s, bvh("1 2 3 0 0 0 0\n0 0 0 90 90 0 90\n"));
        Skeletons expected = asStored(recording);
        expected.points = {{1, 2, 3}, {1, 12, 3}, {6, 12, 3}, {0, 0, 0}, {0, 0, 10}, {0, 0, 15}};
        QCOMPARE_LT(largestDistance(asStored(recording), expected), 1e-4F);
        QCOMPARE(expected.layout->joints[1], u"Left Arm"_s);
        QCOMPARE(recording.durationUs(), 1'000'000);
        VERIFY_CONTAINS(error(u"a.bvh"_s, bvh("1 2 3 0 0 0 0\n")), "cut off");
        VERIFY_CONTAINS(error(u"a.bvh"_s, bvh("1 2 3 0 0 0 0 0\n")), "expected 7 numbers");
    }

    void damagedTextGivesAnErrorOrARecording() {
        const QList<std::pair<QString, QByteArray>> samples{
            {u"a.bvh"_s, bvh("1 2 3 0 0 0 0\n0 0 0 90 90 0 90\n")},
            {u"t.csv"_s, wide},
            {u"l.csv"_s, "frame,person,joint,x,y,z\n0,b,10,1,2,3\n0,b,9,4,5,6\n1,a,9,7,8,9\n"}};
        QVERIFY(rc::check([&] {
            const auto& sample = samples[*rc::gen::inRange(0, 3)];
            const QString name = sample.first;
            QByteArray damaged = sample.second;
            for (int change = *rc::gen::inRange(1, 4); change > 0; --change)
                damaged[*rc::gen::resize(100, rc::gen::inRange<qsizetype>(0, damaged.size()))] =
                    *rc::gen::elementOf(std::string("019 \n,;\"{}e-"));
            const auto recording = attempt([&] { return read(name, damaged); });
            RC_ASSERT((recording ? skeletonsOf(*recording).frames() > 0 : recording.error().message.contains(name)));
        }));
    }

    void realRecordings_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("facts");
        for (const auto& [path, facts] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"utd_mhad/a1_s1_t1_skeleton.mat", "1 clips, 48 x 20 x 3, 19 bones, upright"},
                 {"msr_action3d", "3 clips, 54 x 20 x 3, 19 bones, upright"},
                 {"utkinect", "20 clips, 560 x 20 x 3, 19 bones, upright"},
                 {"pyskl_pkl/mini_ucf101.pkl", "6 clips, 119 x 17 x 2, 18 bones, upright"},
                 {"pyskl_pkl/predict_example.pkl", "3 clips, 163 x 17 x 2, 18 bones, upright"},
                 {"openpose_json", "3 clips, 121 x 25 x 2, 24 bones, upright"},
                 {"alphapose_json", "1 clips, 809 x 26 x 2, 25 bones, upright"},
                 {"coco_json/test_coco.json", "4 clips, 1 x 17 x 2, 18 bones, upright"},
                 {"coco_json/test_posetrack18_val.json", "3 clips, 1 x 17 x 2, 19 bones, upright"},
                 {"bandai_bvh", "2 clips, 128 x 22 x 3, 20 bones, upright"},
                 {"deeplabcut", "1 clips, 7200 x 6 x 2, 0 bones"},
                 {"c3d", "1 clips, 580 x 51 x 3, 0 bones"}})
            QTest::newRow(path) << QString(path) << QString(facts);
    }

    void realRecordings() {
        const QFETCH(QString, path);
        const QString data = realData(u"skeleton/"_s + path);
        if (data.isEmpty()) return;
        JobContext job;
        const FoundFiles found = findFiles({.paths = {data}}, job);
        QVERIFY(found.problems.isEmpty());
        bool upright = true;
        for (const FoundFile& file : found.files)
            upright = isUpright(skeletonsOf(file.read())) && upright;
        const Skeletons first = skeletonsOf(found.files.first().read());
        QTEST(u"%1 clips, %2 x %3 x %4, %5 bones"_s.arg(found.files.size())
                      .arg(first.frames())
                      .arg(first.joints())
                      .arg(first.coordinates)
                      .arg(first.layout->lines().size()) +
                  (upright ? u", upright"_s : QString()),
              "facts");
    }

    void realFilesThatAreCutOffOrEmpty() {
        const QString data = realData(u"skeleton"_s);
        if (data.isEmpty()) return;
        VERIFY_CONTAINS(errorOf([&] { readRecording(data + u"/pyskl_pkl/sample.pkl"_s); }), "no keypoints");
        for (const char* path : {"/utd_mhad/a1_s1_t1_skeleton.mat", "/c3d/markers_analogs.c3d",
                                 "/pyskl_pkl/mini_ucf101.pkl", "/alphapose_json/alphapose-results.json"}) {
            const QByteArray whole = readBytes(data + path);
            VERIFY_CONTAINS(error(QFileInfo(path).fileName(), whole.left(whole.size() * 3 / 4)), "cut off");
        }
    }
};

KINELENS_TEST(PoseFormatsTest);
#include "pose_formats_test.moc"
