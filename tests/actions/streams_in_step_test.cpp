#include "actions/annotations/align.h"
#include "actions/demo/synthetic_camera.h"
#include "actions/demo/synthetic_events.h"
#include "actions/export.h"
#include "core/flow/flow_stream.h"
#include "core/streams/waveform.h"
#include "tests/support/annotated_project.h"
#include "tests/support/event_files.h"
#include "tests/support/video_files.h"

using namespace kinelens;
using namespace kinelens::testing;

class StreamsInStepTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    JobContext job_;

    static Skeletons after(Skeletons take, qsizetype frames) {
        take.points.erase(take.points.begin(), take.points.begin() + frames * take.joints());
        return take;
    }

    Clip imported(const Project& project, const QString& id) const {
        importPaths(project, {folder_.filePath(id)}, u"{id}/{stream}"_s);
        return loadCatalog(project).clip(id);
    }

private Q_SLOTS:
    void motionLinesUpCamerasSkeletonsAndEvents() {
        const Skeletons take = syntheticTake(1);
        put(folder_.filePath(u"take/a.mp4"_s), filmVideo(after(take, 15), 1));
        put(folder_.filePath(u"take/b.mp4"_s), filmVideo(after(take, 60), 2));
        put(folder_.filePath(u"take/c.skeleton"_s), toNtuText(take));
        convert(filmEvents(after(take, 45), 1), folder_.filePath(u"take/d.aedat4"_s), {});
        const Project project = Project::openOrCreate(folder_.filePath(u"motion"_s));
        const Clip clip = imported(project, u"take"_s);
        QCOMPARE(clip.streams.size(), 4);
        for (const auto& [role, offsetUs] : {std::pair(u"video-b"_s, 1'500'000), std::pair(u"skeleton-c"_s, -500'000),
                                             std::pair(u"events-d"_s, 1'000'000)})
            QCOMPARE_LT(std::abs(findAlignment(project, clip, role, AlignBy::Motion, job_).placed.offsetUs - offsetUs),
                        34'000);
        VERIFY_CONTAINS(errorOf([&] { movableStream(clip, u"video-a"_s); }), "stays where it is");
        VERIFY_CONTAINS(errorOf([&] { findAlignment(project, clip, u"video-b"_s, AlignBy::Triggers, job_); }),
                        "has triggers");

        // What was placed by hand stays, even at the start.
        applyChanges(project, {changeTo(clip.id, StreamInfo{.role = u"skeleton-c"_s, .offsetUs = 7})});
        QCOMPARE(imported(project, u"take"_s).streamIn(u"skeleton-c"_s)->offsetUs, 7);
    }

    void unrelatedMotionIsRefused() {
        put(folder_.filePath(u"apart/a.skeleton"_s), toNtuText(syntheticTake(1)));
        convert(recordingOf(randomEvents(200'000, {32, 32}, 0, 200), {32, 32}), folder_.filePath(u"apart/b.aedat4"_s),
                {});
        const Project project = Project::openOrCreate(folder_.filePath(u"unrelated"_s));
        VERIFY_CONTAINS(
            errorOf([&] { findAlignment(project, imported(project, u"apart"_s), {}, AlignBy::Motion, job_); }),
            "too unlike");
    }

    void aTriggerForEachFrameGivesOffsetAndRate() {
        putVideo(folder_.filePath(u"pulsed/a.mp4"_s), 20);
        EventRecorder recorder({}, {8, 8});
        recorder.add(Events{{0, 1, 1, 1}, {2'000'000, 2, 2, 0}});
        for (int frame = 0; frame < 20; ++frame)
            recorder.add(Trigger{.t = 300'000 + 40'400 * frame, .rising = true});
        convert(recorder.finish(), folder_.filePath(u"pulsed/b.aedat4"_s), {});
        const Project project = Project::openOrCreate(folder_.filePath(u"triggers"_s));
        const StreamInfo placed =
            findAlignment(project, imported(project, u"pulsed"_s), {}, AlignBy::Triggers, job_).placed;
        QCOMPARE(placed.toClipTime(300'000), 0);
        QCOMPARE_LE(std::abs(placed.toClipTime(300'000 + 40'400 * 10) - 400'000), 1);
    }

    void aCutHasTheSameValuesOnItsOwnClock() {
        const auto video = videoAt(putVideo(folder_.filePath(u"whole.mp4"_s), 30));
        const auto part = video->cut({400'000, 800'000})->shareAs<VideoStream>();
        QCOMPARE(part->frameTimes().size(), 10U);
        QCOMPARE(part->openFrames()->at(2)({64, 48}, QImage::Format_RGB32),
                 video->pictureAt(12)({64, 48}, QImage::Format_RGB32));
        QCOMPARE(flowOf(*part)->at(2, job_).meanLength(), flowOf(*video)->at(12, job_).meanLength());

        const auto events = eventStreamOf(recordingOf(randomEvents(5000, {16, 16}), {16, 16}));
        const Events inside = events->read({20'000, 50'000}),
                     cut = events->cut({20'000, 50'000})->shareAs<EventStream>()->read();
        QCOMPARE(cut.size(), inside.size());
        QCOMPARE(cut.back().t, inside.back().t - 20'000);
    }

    void soundIsOnTheVideosClock() {
        // It is synthetic: three seconds, with a tone from 1.0 to 1.5.
        const auto video = videoAt(KINELENS_FIXTURES u"/tone.mp4"_s);
        const std::vector<float> peaks = waveformOf(*video, 3'000'000, job_);
        const auto isLoud = [](float peak) { return peak > 0.1F; };
        QCOMPARE_LE(std::abs(std::ranges::find_if(peaks, isLoud) - peaks.begin() - 200), 1);
        QCOMPARE_LE(std::abs(std::ranges::count_if(peaks, isLoud) - 100), 2);
        const auto sound = video->openSound();
        for (const double second : {2.5, 1.2, 0.2, 1.4, 9.0, 1.01})
            QCOMPARE(std::ranges::any_of(sound->read(qRound64(second * soundRate), 480), isLoud),
                     second > 1 && second < 1.5);
        QVERIFY(!videoAt(putVideo(folder_.filePath(u"silent.mp4"_s)))->openSound());
    }
};

KINELENS_TEST(StreamsInStepTest);
#include "streams_in_step_test.moc"
