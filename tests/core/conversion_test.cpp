#include "actions/demo/synthetic_actions.h"
#include "core/skeleton/conversion.h"
#include "core/skeleton/upright.h"
#include "tests/support/skeleton_files.h"

using namespace kinelens;
using namespace kinelens::testing;

class ConversionTest : public QObject {
    Q_OBJECT

    static Skeletons converted(const Skeletons& skeletons, const QString& layout) {
        const Conversion* conversion = Conversion::between(*skeletons.layout, layouts().get(layout));
        if (conversion == nullptr) fail(u"No way leads from %1 to %2."_s.arg(skeletons.layout->name, layout));
        return conversion->of(skeletons);
    }

    static QVector3D pointOf(const Skeletons& skeletons, const QString& part) {
        return skeletons.pose(0, 0)[bodyPartsOf(skeletons.layout->joints).indexOf(bodyPartOf(part))];
    }

    const Skeletons kinect_ = perform(SyntheticAction::Waving, 1, 1);

private Q_SLOTS:
    void everyBodyLeadsToEveryOtherAndStaysOneBody() {
        const QStringList bodies{u"kinect-v1"_s,    u"kinect-v2"_s, u"coco-17"_s, u"openpose-18"_s, u"openpose-25"_s,
                                 u"mediapipe-33"_s, u"halpe-26"_s,  u"h36m-17"_s, u"utd-mhad"_s,    u"msr-action3d"_s};
        for (const QString& from : bodies)
            for (const QString& to : bodies) {
                const Skeletons there = converted(converted(kinect_, from), to);
                QCOMPARE(there.frames(), kinect_.frames());
                QCOMPARE(pointOf(there, u"left knee"_s), pointOf(kinect_, u"left knee"_s));
                const Skeletons back = converted(there, kinect_.layout->name);
                QVERIFY2(largestDistance(back, kinect_) < 0.2F, qPrintable(from + u' ' + to));
            }
    }

    void inventedJointsAreNamedAndMoveWithTheBody() {
        const Skeletons coco = converted(kinect_, u"coco-17"_s);
        QCOMPARE(coco.layout->namesOf(coco.invented),
                 QStringList({"nose", "left eye", "right eye", "left ear", "right ear"}));
        QCOMPARE_GT(pointOf(coco, u"left ear"_s).distanceToPoint(pointOf(coco, u"right shoulder"_s)),
                    pointOf(coco, u"right ear"_s).distanceToPoint(pointOf(coco, u"right shoulder"_s)));
        // What was invented once is still so in the next layout.
        const Skeletons openpose = converted(coco, u"openpose-18"_s);
        QCOMPARE(openpose.invented.size(), 6);

        const auto moved = [](Skeletons skeletons) {
            for (QVector3D& point : skeletons.points)
                point += QVector3D(3, -2, 5);
            return skeletons;
        };
        for (const QString& layout : {u"mediapipe-33"_s, u"halpe-26"_s, u"kinect-v2"_s})
            QCOMPARE_LT(largestDistance(converted(moved(coco), layout), moved(converted(coco, layout))), 1e-4F);
    }

    void nothingIsMadeOfWhatIsMissing() {
        Skeletons coco = converted(kinect_, u"coco-17"_s);
        coco.pose(0, 0)[coco.layout->joints.indexOf(u"left hip")] = missingPoint;
        const Skeletons kinect = converted(coco, u"kinect-v2"_s);
        QVERIFY(!isPresent(pointOf(kinect, u"pelvis"_s)));
        QVERIFY(isPresent(pointOf(kinect, u"shoulder centre"_s)));
        QVERIFY(Conversion::between(layouts().get(u"hand-21"_s), *coco.layout) == nullptr);
    }

    void aStoredStreamRemembersThem() {
        const Skeletons coco = converted(kinect_, u"coco-17"_s);
        const std::vector<std::int64_t> times(std::from_range, std::views::iota(0, static_cast<int>(coco.frames())));
        const RecordedSkeletons recorded{.skeletons = coco, .times = Array({coco.frames()}, times)};
        QCOMPARE(asStored(recorded.toRecording()).invented, coco.invented);
    }
};

KINELENS_TEST(ConversionTest);

#include "conversion_test.moc"
