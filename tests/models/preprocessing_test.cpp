#include "actions/demo/synthetic_actions.h"
#include "core/skeleton/upright.h"
#include "models/model.h"
#include "models/skeleton/body_graph.h"
#include "models/skeleton/skeleton_sample.h"
#include "tests/support/properties.h"
#include "tests/support/skeleton_files.h"

using namespace kinelens;
using namespace kinelens::testing;

class PreprocessingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void placeSideAndSizeAreTakenOut() {
        Skeletons original = perform(SyntheticAction::Drinking, 2, 1);
        Skeletons moved = original;
        rotate(moved.points, QQuaternion::fromAxisAndAngle(0, 1, 0, 130));
        for (QVector3D& point : moved.points)
            point = 1.3F * point + QVector3D(2, 1, -4);
        for (Skeletons* skeletons : {&original, &moved})
            normalise(*skeletons, {.align = Normalisation::Align::Facing, .resize = true});
        QCOMPARE_LT(largestDistance(original, moved), 1e-4F);
    }

    void thePapersAlignment() {
        Skeletons skeletons = perform(SyntheticAction::StandingUp, 2, 1);
        normalise(skeletons, {.centreEachFrame = true, .align = Normalisation::Align::Body});
        const auto first = skeletons.pose(0, 0);
        QCOMPARE_GT((first[8] - first[4]).normalized().x(), 0.9999F);
        QCOMPARE_GT((first[1] - first[0]).normalized().y(), 0.99F);
        QCOMPARE(skeletons.pose(40, 0)[1], QVector3D());
    }

    void sampledFramesStayInsideTheClip() {
        QVERIFY(rc::check([] {
            const qsizetype available = *rc::gen::inRange(1, 400);
            const TimeSampling how{
                .frames = *rc::gen::inRange(2, 310), .repeat = *rc::gen::arbitrary<bool>(), .leastShare = 0.3};
            Random random{*rc::gen::arbitrary<std::uint64_t>()};
            const auto positions = samplePositions(available, how, *rc::gen::arbitrary<bool>() ? &random : nullptr);
            RC_ASSERT(std::ssize(positions) == how.frames);
            RC_ASSERT(std::ranges::min(positions) >= 0 &&
                      std::ranges::max(positions) <= static_cast<double>(available - 1));
            RC_ASSERT(how.repeat || std::ranges::is_sorted(positions));
        }));
        QCOMPARE(samplePositions(3, {.frames = 7, .repeat = true}, nullptr),
                 (std::vector<double>{0, 1, 2, 0, 1, 2, 0}));
    }

    void bonesAndMotion() {
        const Skeletons joints = perform(SyntheticAction::Waving, 1, 1);
        QCOMPARE(bonesOf(joints).pose(3, 0)[5], joints.pose(3, 0)[5] - joints.pose(3, 0)[4]);
        QCOMPARE(bonesOf(joints).pose(3, 0)[20], QVector3D());
        QCOMPARE(motionOf(joints).pose(3, 0)[5], joints.pose(4, 0)[5] - joints.pose(3, 0)[5]);
        QCOMPARE(motionOf(joints).pose(joints.frames() - 1, 0)[5], QVector3D());
    }

    void thePathMovesIntoTheRoot() {
        const Skeletons original = perform(SyntheticAction::StandingUp, 1, 1);
        Skeletons carried = original;
        subtractPath(carried, pathOf(original));
        carryPath(carried, pathOf(original));
        QCOMPARE(carried.pose(50, 0)[20], original.pose(50, 0)[1]);
        QCOMPARE(carried.pose(50, 0)[7], original.pose(50, 0)[7] - original.pose(50, 0)[1]);
    }

    void theGraphsColumnsAreNormalised() {
        const Array graph = spatialPartition(layouts().get(u"kinect-v2"_s));
        const auto weight = [&](int part, int from, int to) { return graph.row(part)[from * 25 + to]; };
        QCOMPARE(weight(0, 7, 7), 1.0F);
        QCOMPARE(weight(1, 20, 4), 1.0F);
        QCOMPARE(weight(2, 4, 20), 0.25F); // the shoulder centre has four children
        QCOMPARE(std::ranges::count_if(graph.values(), [](float value) { return value > 0; }), 25 + 2 * 24);
    }

    void stgcnAndDgnnGraphs() {
        const Layout& layout = layouts().get(u"kinect-v2"_s);
        const Array parts = stgcnPartition(layout), incidence = incidenceMatrices(layout);
        QCOMPARE(parts.row(1)[4 * 25 + 20], 0.2F);     // inwards
        QCOMPARE(parts.row(2)[20 * 25 + 4], 1.0F / 3); // outwards
        QCOMPARE(parts.row(1)[5 * 25 + 6], 1.0F / 3);  // outwards too, but past the one hop that is counted
        QCOMPARE_LT(std::abs(incidence.row(0)[20 * 25 + 4] - 0.2F) + std::abs(incidence.row(1)[4 * 25 + 4] - 0.5F),
                    1e-5F);
        QCOMPARE(treeOf(ownLayout({u"a"_s, u"b"_s, u"c"_s}, {-1, -1, 1})), (std::vector{1, -1, 1}));
    }

    void theSecondViewTurnsAboutTheVerticalOrWithinThePicture() {
        for (const int coordinates : {2, 3}) {
            Skeletons skeletons{.points = {{1, 0, 0}}, .coordinates = coordinates};
            turnToSecondView(skeletons);
            const QVector3D expected = coordinates == 3 ? QVector3D(0.5, 0, -std::numbers::sqrt3_v<float> / 2)
                                                        : QVector3D(0.5, std::numbers::sqrt3_v<float> / 2, 0);
            QCOMPARE_LT(skeletons.points[0].distanceToPoint(expected), 1e-6F);
        }
    }

    void somebodyWhoGetsANewIdIsStillSeen() {
        const Skeletons one = perform(SyntheticAction::Waving, 1, 1);
        Skeletons renamed{
            .layout = one.layout, .people = 3, .points = std::vector(3 * one.points.size(), missingPoint)};
        for (qsizetype frame = 0; frame < one.frames(); ++frame)
            std::ranges::copy(one.pose(frame, 0), renamed.pose(frame, frame < 10 ? 1 : 2).begin());
        const SkeletonSample sample(renamed, *one.layout, 1, {});
        QCOMPARE(sample.sourcePeople, std::vector<qsizetype>{2});
        QCOMPARE(sample.skeletons.points, SkeletonSample(one, *one.layout, 1, {}).skeletons.points);
    }

    void presetsAreWholeAndSettingsAreChecked() {
        for (const Model& model : models())
            for (const QString& preset : presetNames())
                QCOMPARE(model.preset(preset).size(), model.settings().size());
        const Model& student = models().get(u"agcnnet"_s);
        QCOMPARE(Setting::format(student.preset(u"paper"_s).value(u"drops")), u"30,40"_s);
        QCOMPARE(student.preset(u"paper"_s).value(u"frames").toInt(), 300);
        QCOMPARE(Setting::format(student.setting(u"widths"_s).parse(u"[8, 16]"_s)), u"8,16"_s);
        VERIFY_CONTAINS(errorOf([&] { student.setting(u"epochs"_s).parse(u"2.5"_s); }), "a whole number");
        VERIFY_CONTAINS(errorOf([&] { student.setting(u"rate"_s).parse(u"0,1"_s); }), "not \"0,1\"");
        VERIFY_CONTAINS(errorOf([&] { student.setting(u"rate"_s).parse(u"nan"_s); }), "a number");
        VERIFY_CONTAINS(errorOf([&] { student.setting(u"epoch"_s); }), "Choose from: epochs");
    }
};

KINELENS_TEST(PreprocessingTest);
#include "preprocessing_test.moc"
