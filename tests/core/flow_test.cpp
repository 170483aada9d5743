#include "actions/export.h"
#include "actions/flow.h"
#include "core/files.h"
#include "core/flow/computed_flow.h"
#include "core/flow/flow_files.h"
#include "core/flow/flow_image.h"
#include "core/flow/flow_pictures.h"
#include "core/store/clip_store.h"
#include "core/video/frame_files.h"
#include "tests/support/properties.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/video_files.h"

#include <QDirIterator>

#include <hwy/highway.h>

using namespace kinelens;
using namespace kinelens::testing;

class FlowTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    static FlowField uniform(int width, int height, FlowField::Step step) {
        FlowField flow(width, height);
        std::ranges::fill(flow.steps, step);
        return flow;
    }

    static float endpointError(FlowField flow, const FlowField& truth) {
        std::ranges::transform(flow.steps, truth.steps, flow.steps.begin(), [](auto found, auto right) {
            return FlowField::Step{found.u - right.u, found.v - right.v};
        });
        return flow.meanLength();
    }

    static FlowField flowOfShift(QSize size, QPointF shift, int threads = 1) {
        return Tvl1(threads).between(viewOf(texture(size)), viewOf(texture(size, shift)));
    }

private Q_SLOTS:
    void everyInstructionSetFindsSmallAndLargeShifts() {
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            const float small = endpointError(flowOfShift({131, 97}, {0.25, -0.5}), uniform(131, 97, {0.25, -0.5}));
            const float large = endpointError(flowOfShift({160, 120}, {-9, 6}), uniform(160, 120, {-9, 6}));
            hwy::SetSupportedTargetsForTest(0);
            QVERIFY2(small < 0.05 && large < 0.15,
                     qPrintable(u"%1: %2, %3"_s.arg(hwy::TargetName(target)).arg(small).arg(large)));
        }
    }

    void threadsAndEarlierPairsChangeNothing() {
        const FlowField alone = flowOfShift({700, 450}, {3, 1});
        QVERIFY(flowOfShift({700, 450}, {3, 1}, 3) == alone);
        Tvl1 used;
        used.between(viewOf(texture({800, 500})), viewOf(texture({800, 500}, {}, 1)));
        QVERIFY(used.between(viewOf(texture({700, 450})), viewOf(texture({700, 450}, {3, 1}))) == alone);
    }

    void anySizeGivesFiniteFlowAndStillnessGivesNone() {
        QVERIFY(rc::check([] {
            const QSize size(*rc::gen::inRange(1, 70), *rc::gen::inRange(1, 50));
            RC_ASSERT(flowOfShift(size, {}).meanLength() < 0.05F);
            const FlowField flow = Tvl1().between(viewOf(texture(size)), viewOf(texture(size, {}, 1)));
            RC_ASSERT(std::ranges::all_of(flow.steps, &FlowField::Step::isKnown));
        }));
    }

    void middleburyIsWithinItsLimits() {
        for (const auto& [scene, limit] : {std::pair("Dimetrodon", 0.19F), {"RubberWhale", 0.17F}, {"Urban2", 0.45F}}) {
            const QString path = realData(u"video/middlebury/"_s + scene);
            if (path.isEmpty()) return;
            JobContext job;
            writeFlow({.inputs = {path + u"/frame10.png"_s, path + u"/frame11.png"_s},
                       .output = folder_.filePath(u"a.flo"_s)},
                      job);
            QCOMPARE_LE(endpointError(readFlo(folder_.filePath(u"a.flo"_s)), readFlo(path + u"/flow10.flo"_s)), limit);
        }
    }

    void aVideosFlowIsWrittenAndReadInBothFormats() {
        const QString video = putVideo(folder_.filePath(u"slide.mp4"_s), 12, {2, -1});
        JobContext job;
        for (const QString& format : flowFormats()) {
            FlowRequest request{.inputs = {video}, .output = folder_.filePath(format), .format = format};
            QCOMPARE(writeFlow(request, job).pairs, 11);
            const ReadFile read = readRecording(request.output);
            QCOMPARE(read.format, format);
            const auto flow = openStream(read.recording)->shareAs<FlowStream>();
            QCOMPARE(flow->frameTimes().size(), 11);
            QCOMPARE_LT(endpointError(flow->at(10, job), uniform(64, 48, {2, -1})), 0.25);

            request.inputs = {putVideo(folder_.filePath(u"short.mp4"_s), 4)};
            VERIFY_CONTAINS(errorOf([&] { writeFlow(request, job); }), "already");
            request.overwrite = true;
            writeFlow(request, job);
            QCOMPARE(readRecording(request.output).recording.details[u"frames"], 3);
        }
        const auto doubled = openStream(readRecording(folder_.filePath(u"denseflow"_s), {.flowBound = 40}).recording);
        QCOMPARE_LT(endpointError(doubled->shareAs<FlowStream>()->at(0, job), uniform(64, 48, {2, 0})), 0.4);
    }

    void badFilesNameTheirFault() {
        const QString path = folder_.filePath(u"bad.flo"_s);
        writeFlo(path, uniform(3, 2, {1, 2}));
        QVERIFY(readFlo(path) == uniform(3, 2, {1, 2}));
        put(path, readBytes(path).chopped(1));
        VERIFY_CONTAINS(errorOf([&] { readRecording(path); }), "does not fit 3 x 2");
        writeImage(folder_.filePath(u"a.png"_s), texture({20, 10}));
        writeImage(folder_.filePath(u"b.png"_s), texture({10, 20}));
        JobContext job;
        const QStringList pictures{folder_.filePath(u"a.png"_s), folder_.filePath(u"b.png"_s)};
        VERIFY_CONTAINS(errorOf([&] { writeFlow({.inputs = pictures, .output = path}, job); }), "20x10 and 10x20");
        VERIFY_CONTAINS(errorOf([&] { writeFlow({.inputs = pictures, .output = pictures[0]}, job); }), "write over");
    }

    void theNetworksImageIsLrcnsAndMirroringTurnsMotionRound() {
        FlowField flow = uniform(2, 1, {});
        flow.at(0, 0) = {3, -4};
        QImage image(2, 1, QImage::Format_RGB888);
        paintFlowImage(flow, 1, {}, image);
        QCOMPARE(image.pixel(0, 0), qRgb(176, 64, 208));
        QCOMPARE(image.pixel(1, 0), qRgb(128, 128, 128));
        paintFlowImage(flow, 2, {.mirrored = true}, image);
        QCOMPARE(image.pixel(1, 0), qRgb(32, 0, 255));
        QCOMPARE(colourWheel(uniform(1, 1, {5, 0}), 5).pixel(0, 0), qRgb(255, 0, 0));
        QCOMPARE(colourWheel(flow, 5).pixel(1, 0), qRgb(255, 255, 255));
    }

    void computedFlowIsCachedAndOutlivesADamagedCache() {
        const Project project = Project::openOrCreate(folder_.filePath(u"project"_s));
        importPaths(project, {putVideo(folder_.filePath(u"fast.mp4"_s), 80, {0.5, 0}, 0, 60)});
        const auto open = [&] { return flowOf(*project.openStream(loadCatalog(project).clips().at(0).streams.at(0))); };
        const auto flow = open();
        QCOMPARE(flow->frameTimes().size(), 39); // every second frame
        QCOMPARE(flow->toStandard(3), 5.0F);
        QVERIFY(!flow->isReady(20));
        QCOMPARE_LT(endpointError(flow->shareAs<ComputedFlow>()->preview(20), uniform(64, 48, {1, 0})), 0.3);
        const FlowField fresh = flow->at(20, {});
        QCOMPARE_LT(endpointError(fresh, uniform(64, 48, {1, 0})), 0.2);
        QVERIFY(open()->isReady(20) && !open()->isReady(0));
        QVERIFY(open()->at(20, {}) == fresh);
        for (QDirIterator files(project.folder() + u"/cache"_s, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            QByteArray bytes = readBytes(files.next());
            bytes[bytes.size() / 2] ^= 1;
            put(files.filePath(), bytes);
        }
        QVERIFY(open()->at(20, {}) == fresh);
    }
};

KINELENS_TEST(FlowTest);
#include "flow_test.moc"
