#include "actions/from_video/pose.h"
#include "actions/predict.h"
#include "actions/train/train.h"
#include "core/skeleton/kept_sightings.h"
#include "core/skeleton/track_report.h"
#include "core/store/clip_store.h"
#include "tests/support/program.h"
#include "tests/support/skeleton_files.h"
#include "tests/support/video_files.h"

#include <QPainter>

using namespace kinelens;
using namespace kinelens::testing;

/// The real networks, on films that are put together from a real clip.
class PoseTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    PoseOptions networks_;
    std::shared_ptr<const VideoStream> jumping_;
    JobContext job_;

    QImage jumper(qsizetype frame) const {
        return jumping_->pictureAt(frame % std::ssize(jumping_->frameTimes()))(jumping_->shape(), QImage::Format_RGB32);
    }

    QString film(const QString& name, qsizetype frames, const std::function<QImage(qsizetype)>& picture) const {
        return put(folder_.filePath(name + u".mp4"_s), loadCodecs().encode(frames, 25, picture));
    }

    Project projectOf(const QString& name, const QStringList& videos) const {
        Project project = Project::openOrCreate(folder_.filePath(name));
        importPaths(project, videos);
        return project;
    }

    static std::shared_ptr<const SkeletonStream> poseOf(const Project& project, const QString& clip) {
        const QList<StreamInfo> streams = loadStreams(project, clip);
        if (streams.last().role != poseRole) fail(clip + u" has no skeleton."_s);
        return project.openStream(streams.last())->shareAs<SkeletonStream>();
    }

    static float hipsAt(const Skeletons& skeletons, qsizetype frame, qsizetype person) {
        return midway(skeletons.pose(frame, person), {Sighting::hips, Sighting::hips + 1}).x();
    }

private Q_SLOTS:
    void initTestCase() {
        const auto network = [](const QString& name) { return realData(name, "KINELENS_POSE_NETWORKS"); };
        networks_ = {network(u"pose_detection.tflite"_s), network(u"pose_landmark_full.tflite"_s)};
        const QString clip = realData(u"video/ucf101_7/JumpingJack/v_JumpingJack_g09_c03.avi"_s);
        if (!clip.isEmpty()) jumping_ = videoAt(clip);
    }

    void onePersonTwoPeopleAndNobody() {
        const auto both = [&](qsizetype frame) {
            QImage picture(2 * jumping_->shape().width(), jumping_->shape().height(), QImage::Format_RGB32);
            QPainter(&picture).drawImage(0, 0, jumper(frame));
            QPainter(&picture).drawImage(picture.width() / 2, 0, jumper(frame + 9));
            return picture;
        };
        const Project project =
            projectOf(u"three"_s, {film(u"one"_s, 30, std::bind_front(&PoseTest::jumper, this)),
                                   film(u"two"_s, 30, both), putVideo(folder_.filePath(u"nobody.mp4"_s), 30)});
        const MadeStreams made = findPoses(project, {}, networks_, job_);
        QCOMPARE(made.empty, QStringList{u"nobody"_s});
        QCOMPARE(TrackReport::of(*poseOf(project, u"one"_s), {}).seen, std::vector<std::vector<RowRange>>({{{0, 30}}}));

        const Skeletons one = poseOf(project, u"one"_s)->asRecorded().trusted();
        const Skeletons two = poseOf(project, u"two"_s)->asRecorded().trusted();
        QCOMPARE(two.people, 2);
        for (const qsizetype frame : {0, 29}) {
            const auto [left, right] = std::minmax({hipsAt(two, frame, 0), hipsAt(two, frame, 1)});
            QCOMPARE_LT(std::abs(left - hipsAt(one, frame, 0)), 6);
            QCOMPARE_LT(std::abs(right - left - static_cast<float>(jumping_->shape().width())), 15);
        }
        // Upright and in metres, as models get it.
        const Skeletons upright = poseOf(project, u"one"_s)->read();
        const float height = upright.pose(0, 0)[Sighting::nose].y() - upright.pose(0, 0)[27].y();
        QVERIFY2(height > 1 && height < 2, qPrintable(QString::number(height)));
        // The networks are remembered, and what is done is not done again.
        QCOMPARE(findPoses(project, {}, {}, job_).alreadyThere, 2);
    }

    void aStoppedSearchShowsWhatItHasAndEndsAlike() {
        struct Stopping final : JobContext {
            void report(const Progress& progress) override { stopped = stopped || progress.done > 0; }
            bool cancelRequested() const override { return stopped; }
            std::atomic<bool> stopped = false;
        } stopping;
        const QString path = film(u"long"_s, framesInBlock + 10, std::bind_front(&PoseTest::jumper, this));
        const Project stopped = projectOf(u"stopped"_s, {path}), whole = projectOf(u"whole"_s, {path});
        QVERIFY_THROWS_EXCEPTION(Cancelled, findPoses(stopped, {}, networks_, stopping));
        const auto video = stopped.openStream(loadStreams(stopped, u"long"_s).last())->shareAs<VideoStream>();
        QCOMPARE_GE(sightedIn(*video, 50).people, 1);
        QCOMPARE(sightedIn(*video, framesInBlock).people, 0);
        for (const Project* project : {&stopped, &whole})
            findPoses(*project, {}, networks_, job_);
        QCOMPARE(largestDistance(poseOf(stopped, u"long"_s)->read(), poseOf(whole, u"long"_s)->read()), 0);
    }

    void aKinectRunJudgesABareVideo() {
        const Project project = projectOf(u"kinect"_s, {writeSmallDataset(folder_.filePath(u"clips"_s))});
        train(project, {.run = u"run"_s, .model = u"agcnnet"_s, .settings = tinySettings(1)}, job_);
        const ProgramOutcome outcome = Program().run(
            {"predict", project.folder(), "--run", "run", "--json", "--detector", networks_.detector, "--estimator",
             networks_.estimator, folder_.filePath(u"one.mp4"_s), folder_.filePath(u"nobody.mp4"_s)});
        QCOMPARE(outcome.json().toArray().size(), 1);
        VERIFY_CONTAINS(outcome.messages, "mediapipe-33 is taken as kinect-v2");
        VERIFY_CONTAINS(outcome.messages, "Nobody was found");
    }

    void otherFilesAreRefused() {
        const Project project = projectOf(u"wrong"_s, {folder_.filePath(u"one.mp4"_s)});
        const auto errorWith = [&](const PoseOptions& options) {
            return errorOf([&] { findPoses(project, {}, options, job_); });
        };
        VERIFY_CONTAINS(errorWith({networks_.estimator, networks_.estimator}), "not BlazePose's detector");
        VERIFY_CONTAINS(errorWith({networks_.detector, put(folder_.filePath(u"text.onnx"_s), "text")}),
                        "not BlazePose's estimator");
        VERIFY_CONTAINS(errorWith({u"absent.onnx"_s}), "no file absent.onnx");
        const Program offline{.variables = {{"HF_HUB_OFFLINE", "1"}, {"XDG_CACHE_HOME", folder_.path()}}};
        VERIFY_CONTAINS(offline.run({"pose", project.folder()}).messages, "--detector");
    }
};

KINELENS_TEST(PoseTest);

#include "pose_test.moc"
