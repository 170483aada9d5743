#include "actions/demo/synthetic_actions.h"
#include "core/files.h"
#include "core/skeleton/conversion.h"
#include "importers/containers/nd_array.h"
#include "tests/support/event_files.h"
#include "tests/support/properties.h"

using namespace kinelens;
using namespace kinelens::testing;

class ArrayFormatsTest : public QObject, ScratchFiles {
    Q_OBJECT

    static QString fixture(const QString& name) { return QStringLiteral(KINELENS_FIXTURES "/") + name; }

    static bool holdsTheFixturesValues(const Recording& recording) {
        const Skeletons skeletons = asStored(recording);
        bool same = skeletons.frames() == 4 && skeletons.joints() == 3 && skeletons.coordinates == 2;
        for (int frame = 0; same && frame < 4; ++frame)
            for (int joint = 0; joint < 3; ++joint)
                same =
                    same && skeletons.pose(frame, 0)[joint] ==
                                QVector3D(1, 2, 0) + static_cast<float>(100 * frame + 10 * joint) * QVector3D(1, 1, 0);
        return same;
    }

    /// One person's frames x joints x 3, with its axes in another order.
    static QByteArray npyOf(const Skeletons& skeletons, const std::vector<qsizetype>& order = {0, 1, 2}) {
        const QByteArrayView bytes(std::as_bytes(std::span(skeletons.points)));
        const NdArray array =
            NdArray({skeletons.frames(), skeletons.joints(), 3}, u"<f4"_s, false, bytes, {}).permuted(order);
        return toNpy(Array(array.shape(), array.floats()));
    }

    static Skeletons inLayout(const Skeletons& skeletons, const Layout& layout) {
        return Conversion::between(*skeletons.layout, layout)->of(skeletons);
    }

private Q_SLOTS:
    void listsOfEventsInAnNpz() {
        QCOMPARE(recordedEvents(readRecording(fixture(u"events.npz"_s)).recording),
                 (Events{{500'000, 1, 3, 1}, {750'000, 2, 4, 0}}));
    }

    void picklesOfEveryProtocol() {
        for (const int protocol : {0, 2, 4, 5}) {
            JobContext job;
            const QList<FoundFile> files =
                findFiles({.paths = {fixture(u"protocol%1.pkl"_s.arg(protocol))}}, job).files;
            QCOMPARE(files.size(), 2);
            QCOMPARE(files[0].name + files[1].name, u"cafésecond"_s);
            QCOMPARE(files[0].className, u"class 7"_s);
            QCOMPARE(files[1].member.splits, (QMap<QString, Part>{{u"xsub"_s, Part::Test}}));
            QVERIFY(holdsTheFixturesValues(files[0].read()) && holdsTheFixturesValues(files[1].read()));
        }
    }

    void aPickleThatHoldsCodeIsRefusedAndNotRun() {
        const QString witness = folder_.filePath(u"ran"_s);
        VERIFY_CONTAINS(error(u"code.pkl"_s, "cos\nmkdir\n(V" + witness.toUtf8() + "\ntR."),
                        "\"os.mkdir\", which is code");
        QVERIFY(!QFileInfo::exists(witness));
        VERIFY_CONTAINS(error(u"circle.pkl"_s, "]p0\ng0\na."), "no keypoints");
    }

    void numpyAndPandasFiles() {
        for (const char* name : {"fortran.npy", "sides.npz", "table.h5", "fixed.h5"})
            QVERIFY2(holdsTheFixturesValues(readRecording(fixture(name)).recording), name);
        QCOMPARE(asStored(readRecording(fixture(u"table.h5"_s)).recording).layout->joints,
                 (QStringList{"snout", "left paw", "tail"}));
        JobContext job;
        const QList<FoundFile> sides = findFiles({.paths = {fixture(u"sides.npz"_s)}}, job).files;
        QCOMPARE(sides[0].className, u"class 1"_s);
        QCOMPARE(sides[1].member.splits.value(u"sides"_s), Part::Test);
    }

    void damageGivesAnErrorOrARecording() {
        QVERIFY(rc::check([&] {
            const QString name = *rc::gen::element<const char*>("protocol0.pkl", "protocol2.pkl", "protocol5.pkl",
                                                                "fortran.npy", "sides.npz");
            QByteArray damaged = readBytes(fixture(name));
            const auto place = rc::gen::resize(100, rc::gen::inRange<qsizetype>(0, damaged.size()));
            for (int change = *rc::gen::inRange(1, 4); change > 0; --change)
                damaged[*place] = *rc::gen::resize(100, rc::gen::arbitrary<char>());
            if (*rc::gen::inRange(0, 4) == 0) damaged.truncate(*place);
            const auto recording = attempt([&] { return read(name, damaged); });
            RC_ASSERT((recording ? skeletonsOf(*recording).frames() > 0 : recording.error().message.contains(name)));
        }));
    }

    void theOrderOfAxesIsJudgedOrGiven() {
        const Skeletons waving = perform(SyntheticAction::Waving, 1, 1);
        for (const std::vector<qsizetype>& order : std::vector<std::vector<qsizetype>>{{0, 1, 2},
                                                                                       {2, 0, 1},
                                                                                       {1, 2, 0},
                                                                                       {-1, 0, 1, 2},
                                                                                       {0, -1, 1, 2},
                                                                                       {2, 0, 1, -1},
                                                                                       {-1, 2, 0, 1, -1},
                                                                                       {-1, -1, 0, 1, 2}})
            QCOMPARE(largestDistance(asStored(read(u"a.npy"_s, npyOf(waving, order))), waving), 0);
        QCOMPARE(largestDistance(asStored(read(u"a.npy"_s, npyOf(waving, {1, 0, 2}), {.axes = u"VTC"_s})), waving), 0);
        VERIFY_CONTAINS(error(u"a.npy"_s, npyOf(waving), {.axes = u"TCV"_s}), "does not have the axes");
        VERIFY_CONTAINS(error(u"a.npy"_s, toNpy(Array::filled({7}))), "not shaped like skeletons");
        VERIFY_CONTAINS(error(u"a.npy"_s, npyOf(waving).left(900)), "cut off");
    }

    void theLayoutUnitsAndWayUpAreJudged() {
        for (const char* name : {"kinect-v2", "kinect-v1", "utd-mhad", "msr-action3d"}) {
            const Skeletons original = inLayout(perform(SyntheticAction::Drinking, 1, 1), layouts().get(name));
            Skeletons recorded = original;
            Placement{.up = u"-z"_s, .scale = 1000}.apply(recorded.points);
            const Recording recording = read(u"a.npy"_s, npyOf(recorded));
            QCOMPARE(recording.judged, (QMap<QString, QString>{{u"layout"_s, name}, {u"up"_s, u"z"_s}}));
            QCOMPARE_LT(largestDistance(skeletonsOf(recording), original), 1e-5F);
        }
    }

    void oneClipOfSomebodyLyingDownIsNotStoodUp() {
        for (int take = 1; take <= 4; ++take) {
            Skeletons skeletons = perform(SyntheticAction::Waving, 1, take);
            if (take == 1) Placement{.up = u"x"_s}.apply(skeletons.points);
            put(folder_.filePath(u"set/%1.npy"_s.arg(take)), npyOf(skeletons));
        }
        JobContext job;
        QCOMPARE(findFiles({.paths = {folder_.filePath(u"set"_s)}}, job).files[0].read().details[u"up"].toString(),
                 u"y"_s);
    }

    void aLayoutOfTheUsersOwn() {
        const QString layout = put(folder_.filePath(u"mouse.json"_s),
                                   R"({"joints": [{"name": "tail"}, {"name": "snout", "parent": "tail"}]})");
        const Recording recording = readRecording(fixture(u"table.h5"_s), {.layout = layout}).recording;
        VERIFY_CONTAINS(errorOf([&] { readRecording(fixture(u"fortran.npy"_s), {.layout = layout}); }),
                        "3 joints, and the layout mouse has 2");
        put(layout, R"({"joints": [{"name": "a", "parent": "b"}, {"name": "b", "parent": "a"}]})");
        VERIFY_CONTAINS(errorOf([&] { layoutNamed(layout); }), "in a circle");

        // It went with the recording.
        const Skeletons skeletons = asStored(recording);
        QCOMPARE(skeletons.layout->parents, (std::vector{-1, 0}));
        QCOMPARE(skeletons.pose(1, 0)[0], QVector3D(121, 122, 0));
    }
};

KINELENS_TEST(ArrayFormatsTest);
#include "array_formats_test.moc"
