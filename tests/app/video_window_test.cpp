#include "actions/train/train.h"
#include "core/flow/flow_stream.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/video_files.h"
#include "tests/support/window_driver.h"
#include "widgets/panels/stream_view.h"
#include "widgets/panels/timeline.h"

#include <QLabel>
#include <QSemaphore>
#include <QTableView>

using namespace kinelens;
using namespace kinelens::testing;

/// The real window on the demo's synthetic clips, which have every kind of stream. Each step goes on from the one
/// before.
class VideoWindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::unique_ptr<MainWindow> window_;
    bool broken_ = false;

    CurrentClip& current() const { return window_->workbench()->current(); }
    QWidget* scene(const QString& kind) const { return child(window_.get(), qPrintable(kind + u" view"_s)); }
    const StreamView& view(const QString& kind) const {
        return dynamic_cast<const StreamView&>(*scene(kind)->parentWidget());
    }

    /// Once nothing more is on its way.
    QImage settled(const QString& kind) const {
        QImage last;
        waitUntil("the view settles", [&] {
            QTest::qWait(120);
            return std::exchange(last, onScreen(scene(kind))) == last && !view(kind).isLoading() &&
                   !view(kind).caption().contains(u"DIS");
        });
        return last;
    }

    static bool isJoint(const QColor& pixel) {
        return pixel.red() < 60 && std::abs(pixel.green() - 0x72) < 30 && std::abs(pixel.blue() - 0xB2) < 30;
    }
    static bool isSkin(const QColor& pixel) { return pixel.lightness() > 195 && pixel.red() > pixel.blue() + 25; }

private Q_SLOTS:
    void initTestCase() {
        JobContext job;
        writeSyntheticRecordings(folder_.filePath(u"clips"_s), 2, 1, job, {.events = true, .video = true});
        const Project project = Project::openOrCreate(folder_.filePath(u"project"_s));
        VERIFY_CONTAINS(importPaths(project, {folder_.filePath(u"clips"_s)}).summary(), "48 recordings in 16 clips");
        window_ = std::make_unique<MainWindow>();
        window_->open({project.folder()});
        window_->show();
        activate(window_.get());
        waitUntil("a clip shows", [&] { return !current().streams().isEmpty(); });
        current().show(u"synthetic_a6_s01_t1"_s); // waving
        waitUntil("it shows", [&] { return current().streams().first().info.source.path.contains(current().id()); });
    }

    void init() { QVERIFY2(!broken_, "An earlier step failed."); }
    void cleanup() { broken_ = QTest::currentTestFailed(); }
    void cleanupTestCase() { window_.reset(); }

    void theTableHasThumbnails() {
        const QAbstractItemModel* model = child<QTableView>(window_.get(), "clips")->model();
        QTRY_COMPARE(model->index(0, 0)
                         .data(Qt::DecorationRole)
                         .value<QIcon>()
                         .pixmap(48, 36)
                         .toImage()
                         .pixelColor(24, 18)
                         .alpha(),
                     255);
    }

    void flowIsAPreviewUntilItIsComputed() {
        QSemaphore held;
        window_->workbench()->project().jobs().start(
            Lane::Flow, {}, this, [&](JobContext&) { held.acquire(); }, [](const auto&) {});
        press(Qt::Key_L, Qt::ControlModifier);
        const bool previewed =
            QTest::qWaitFor([&] { return view(flowKindName).caption().startsWith(u"Preview (DIS)"); }, 30'000);
        held.release();
        QTRY_VERIFY(view(flowKindName).caption().startsWith(u"TV-L1"));
        QVERIFY(previewed);
        QCOMPARE_LE(window_->minimumSizeHint().width(), 1366);
    }

    void skeletonVideoFlowAndEventsFollowOnePlayhead() {
        const QStringList kinds{u"skeleton"_s, u"video"_s, u"flow"_s, u"events"_s};
        const auto pictures = [&] {
            QList<QImage> all;
            for (const QString& kind : kinds)
                all << settled(kind);
            return all;
        };
        current().playhead().step(10);
        const QList<QImage> early = pictures();
        press(Qt::Key_Space);
        waitUntil("it has played on", [&] { return current().playhead().frame() > 25; });
        press(Qt::Key_Space);
        const QList<QImage> later = pictures();
        while (current().playhead().frame() > 10)
            press(Qt::Key_Left);
        const QList<QImage> again = pictures();
        for (qsizetype index = 0; index < kinds.size(); ++index)
            QVERIFY2(later[index] != early[index] && again[index] == early[index], qPrintable(kinds[index]));
    }

    void theSkeletonLiesOnTheBodyAndZoomsWithIt() {
        const QRect joints = extentOf(settled(videoKindName), isJoint);
        press(Qt::Key_B, Qt::ControlModifier);
        const QImage bare = settled(videoKindName);
        QVERIFY(!extentOf(bare, isJoint).isValid());
        const QRect arms = extentOf(bare, isSkin);
        QCOMPARE_LT(std::abs(joints.left() - arms.left()), 6);
        QCOMPARE_LT(std::abs(joints.right() - arms.right()), 6);

        QWheelEvent wheel({5, 5}, {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(scene(videoKindName), &wheel);
        QCOMPARE_GT(extentOf(settled(videoKindName), isSkin).width(), 1.3 * arms.width());
        QTest::mouseDClick(scene(videoKindName), Qt::LeftButton);
        QCOMPARE(settled(videoKindName), bare);
    }

    void flowHasArrowsAndTheNetworksImage() {
        press(Qt::Key_L, Qt::ControlModifier);
        QVERIFY(extentOf(settled(flowKindName), [](const QColor& pixel) {
                    return pixel.hsvSaturation() > 120 && std::abs(pixel.hue() - 56) < 4;
                }).isValid());
        press(Qt::Key_L, Qt::ControlModifier);
        const QImage input = settled(flowKindName);
        QCOMPARE_GT(extentOf(input, [](const QColor& pixel) { return pixel.rgb() == qRgb(128, 128, 128); }).height(),
                    input.height() / 2);
    }

    void aRunShowsItsScoresAndGradCam() {
        const int height = child<Timeline>(window_.get())->height();
        window_->workbench()->work().startTraining({.run = u"flow"_s,
                                                    .model = u"lrdcn"_s,
                                                    .input = u"flow"_s,
                                                    .test = u"subject = 2"_s,
                                                    .settings = {{u"weights"_s, u"random"_s},
                                                                 {u"side"_s, u"64"_s},
                                                                 {u"epochs"_s, u"5"_s},
                                                                 {u"most_windows"_s, u"3"_s}}});
        waitUntil("it is explained", [&] { return current().explanation().curves.size() == 3; });
        QCOMPARE_GT(child<Timeline>(window_.get())->height(), height);
        QVERIFY(view(videoKindName).legend() && view(flowKindName).legend());
        const QImage heated = settled(videoKindName);
        press(Qt::Key_H, Qt::ControlModifier);
        QCOMPARE_NE(settled(videoKindName), heated);
        QVERIFY(!view(videoKindName).legend());
    }

    void theImportDialogPlaysAVideo() {
        QDialog* dialog = openDialog(window_.get(), Qt::Key_I);
        retype(child<QLineEdit>(dialog, "From"), putVideo(folder_.filePath(u"slide.mp4"_s), 50));
        QTRY_VERIFY(child<QLabel>(dialog, "facts")->text().contains(u"50"));
        const auto middle = [&] { return onScreen(child(dialog, "video preview")).copy(140, 100, 40, 200); };
        QTRY_VERIFY(
            extentOf(middle(), [](const QColor& pixel) { return std::abs(pixel.lightness() - 128) < 9; }).isValid());
        const QImage first = middle();
        QTRY_COMPARE_NE(middle(), first);
        dialog->reject();
    }
};

KINELENS_TEST(VideoWindowTest);
#include "video_window_test.moc"
