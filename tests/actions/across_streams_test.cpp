#include "actions/explain/inspector.h"
#include "actions/from_video/simulate_events.h"
#include "actions/fuse.h"
#include "actions/predict.h"
#include "actions/report.h"
#include "actions/train/train.h"
#include "core/events/event_sensor.h"
#include "core/events/event_stream.h"
#include "core/store/clip_store.h"
#include "core/store/edit_store.h"
#include "models/video/hands_stream.h"
#include "tests/support/program.h"
#include "tests/support/video_files.h"

using namespace kinelens;
using namespace kinelens::testing;

/// On the demo's synthetic clips, with a skeleton and a video each.
class AcrossStreamsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    JobContext job_;

    Project project() const { return Project::openOrCreate(folder_.filePath(u"project"_s)); }
    QString videoFile() const { return folder_.filePath(u"clips/synthetic_a6_s01_t1.mp4"_s); }

    void trainOne(TrainRequest request) {
        request.test = u"subject = 3"_s;
        train(project(), request, job_);
    }

    static QMap<QString, QString> smallVideoModel() {
        return {{u"weights"_s, u"random"_s}, {u"side"_s, u"64"_s},   {u"window"_s, u"4"_s},
                {u"step"_s, u"12"_s},        {u"hidden"_s, u"16"_s}, {u"epochs"_s, u"20"_s}};
    }

private Q_SLOTS:
    void initTestCase() {
        writeSyntheticRecordings(folder_.filePath(u"clips"_s), 3, 1, job_, {.video = true});
        VERIFY_CONTAINS(importPaths(project(), {folder_.filePath(u"clips"_s)}).summary(), "48 recordings in 24 clips");
    }

    void aPixelFiresForEachThresholdThatItPasses() {
        EventSensor sensor({2, 1}, 1);
        QVERIFY(sensor.see(std::array{0.0F, 5.0F}, 0).empty());
        QCOMPARE(sensor.see(std::array{2.5F, 4.5F}, 1000), Events({{400, 0, 0, 1}, {800, 0, 0, 1}}));
        QCOMPARE(sensor.see(std::array{2.9F, 3.5F}, 2000), Events({{1500, 1, 0, 0}}));
    }

    void simulatedEventsAreMarkedAndShareTheVideosClock() {
        VERIFY_CONTAINS(errorOf([&] { trainOne({.run = u"early"_s, .model = u"ev-gait-img"_s}); }), "simulate-events");
        const QStringList call{"simulate-events", project().folder(), "--short-side", "48", "--json"};
        QCOMPARE(Program().run(call).json()[u"made"].toInt(), 24);
        QCOMPARE(Program().run(call).json()[u"already_there"].toInt(), 24);

        const QString id = u"synthetic_a6_s01_t1"_s;
        applyChanges(project(), {{Topic::Placement, id, videoKindName, {{u"offset_us"_s, 7000}, {u"rate"_s, 1}}}});
        const StreamInfo events = loadStreams(project(), id).last();
        QVERIFY(events.isSimulated());
        QCOMPARE(events.offsetUs, 7000);
        QCOMPARE(events.details[u"width"].toInt(), 64);
        QCOMPARE(events.durationUs, loadCatalog(project()).clip(id).stream(videoKindName)->durationUs);
        QVERIFY(!SimulatedCamera().film(*videoAt(putVideo(folder_.filePath(u"still.mp4"_s), 4, {})), [](qint64) {}));
    }

    void handsFollowTheWrists() {
        const Catalog catalog = loadCatalog(project());
        const Project opened = project();
        const auto hands = models()
                               .get(u"lrdcn"_s)
                               .open(catalog.clip(u"synthetic_a6_s02_t1"_s), handsInput, openerOf(opened))
                               ->shareAs<HandsStream>();
        double travelled = 0;
        for (qsizetype frame = 0; frame < std::ssize(hands->frameTimes()); frame += 7) {
            const Tiles tiles = hands->tilesOf({.frame = frame, .crop = {.area = {0, 0, 1, 1}}});
            const QImage picture = hands->video()->pictureAt(frame)(hands->video()->shape(), QImage::Format_RGB32);
            for (const QRectF tile : tiles) {
                const QImage cut =
                    picture.copy(QTransform::fromScale(picture.width(), picture.height()).mapRect(tile).toRect());
                const std::span pixels(reinterpret_cast<const QRgb*>(cut.constBits()), cut.sizeInBytes() / 4);
                QVERIFY(std::ranges::any_of(pixels,
                                            [](QRgb one) { return qGray(one) > 195 && qRed(one) > qBlue(one) + 25; }));
            }
            QCOMPARE_LT(tiles[0].width(), 0.2);
            QCOMPARE(qRound(tiles[2].width() / tiles[0].width()), 2);
            travelled = std::max(travelled, tiles[1].y() - tiles[0].y());
        }
        QCOMPARE_GT(travelled, 0.1); // one hand is raised, to wave
    }

    void handsFuseWithASkeletonRunAndAreExplained() {
        trainOne({.run = u"hands"_s, .model = u"lrdcn"_s, .input = handsInput, .settings = smallVideoModel()});
        trainOne({.run = u"joints"_s, .model = u"agcnnet"_s, .settings = tinySettings(3)});
        fuse(project(), {.run = u"both"_s, .parts = weighRuns({u"joints"_s, u"hands"_s}, {})}, job_);
        QCOMPARE(report(project(), u"both"_s).evaluation.overall.clips, 8);
        const Inspection inspection = Inspector().inspect(project(), StoredRun::getFinished(project(), u"hands"_s),
                                                          loadCatalog(project()).clips().first(), job_);
        const Explanation& explanation = inspection.layers.at(0);
        QVERIFY(!explanation.partTiles.empty());
        QCOMPARE(explanation.partTiles.size(), explanation.partSpans.size());
    }

    void aVideoRunTeachesSkeletonsAndEvents() {
        trainOne({.run = u"rgb"_s, .model = u"lrdcn"_s, .settings = smallVideoModel()});
        for (TrainRequest student : {TrainRequest{.model = u"agcnnet"_s, .settings = tinySettings(12)},
                                     TrainRequest{.model = u"ev-gait-img"_s, .settings = {{u"epochs"_s, u"12"_s}}}}) {
            student.run = student.model;
            student.teacher = u"rgb"_s;
            trainOne(student);
            const Curves curves = StoredRun::getFinished(project(), student.run).curves();
            QCOMPARE_LT(curves.last().featureLoss, curves.first().featureLoss);
        }
        VERIFY_CONTAINS(report(project(), u"ev-gait-img"_s).record.notes.join(u' '), "simulated");
    }

    void anEventRunJudgesABareVideoAsItJudgedItsClip() {
        const StoredRun run = StoredRun::getFinished(project(), u"ev-gait-img"_s);
        const Predictions all = predictFiles(project(), run.name(), {videoFile()}, {}, job_);
        QCOMPARE(all.problems, QStringList());
        QCOMPARE_LT(std::abs(all.predictions.at(0).guesses.at(0).probability -
                             RunResults(run.record(), run.scores(), {}).answer(u"synthetic_a6_s01_t1"_s)->confidence),
                    1e-4);
    }
};

KINELENS_TEST(AcrossStreamsTest);

#include "across_streams_test.moc"
