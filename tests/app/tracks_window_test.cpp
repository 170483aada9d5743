#include "tests/support/tracked_project.h"
#include "tests/support/window_driver.h"
#include "viz/scene_widget.h"
#include "widgets/tracks/track_rows.h"

#include <QLabel>
#include <QPushButton>

using namespace kinelens;
using namespace kinelens::testing;

/// The real window on synthetic tracks. Each step goes on from the one before.
class TracksWindowTest : public QObject {
    Q_OBJECT

    using Spans = std::vector<RowRange>;

    QTemporaryDir folder_;
    std::unique_ptr<MainWindow> window_;
    bool broken_ = false;

    CurrentClip& current() const { return window_->workbench()->current(); }
    TrackRows* rows() const { return child<TrackRows>(window_.get()); }
    const Spans& framesOf(qsizetype person) const { return rows()->report().seen.at(person); }
    static void command(Qt::Key key) { press(key, Qt::AltModifier | Qt::ShiftModifier); }

    QVector3D noseInFrame(qint64 frame) const {
        return rows()->stream().stream->shareAs<SkeletonStream>()->asRecorded({frame, frame + 1}).skeletons.points[0];
    }

private Q_SLOTS:
    void initTestCase() {
        window_ = std::make_unique<MainWindow>();
        window_->open({projectWithTracks(folder_.path()).folder()});
        window_->show();
        activate(window_.get());
        waitUntil("a clip shows", [&] { return current().streams().size() == 2; });
        press(Qt::Key_5, Qt::ControlModifier);
        waitUntil("its tracks show", [&] { return rows()->person() == 0; });
    }

    void init() { QVERIFY2(!broken_, "An earlier step failed."); }
    void cleanup() { broken_ = QTest::currentTestFailed(); }
    void cleanupTestCase() { window_.reset(); }

    void aDoubtIsFoundFilledAndUndone() {
        QTRY_COMPARE(current().streams().last().doubts.size(), 1);
        command(Qt::Key_N);
        QCOMPARE(current().playhead().frame(), 20);
        command(Qt::Key_G);
        QTRY_COMPARE(framesOf(0), Spans({{0, 50}}));
        QCOMPARE(current().playhead().frame(), 20);
        QVERIFY(current().streams().last().doubts.empty());
        press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE(framesOf(0).size(), 2);
    }

    void twoTracksAreJoinedAndSomeFramesDeleted() {
        click(rows(), rows()->pointOf(1, 5));
        QTest::mouseClick(rows(), Qt::LeftButton, Qt::ControlModifier, rows()->pointOf(2, 40));
        command(Qt::Key_J);
        QTRY_COMPARE(framesOf(1), Spans({{0, 30}, {35, 50}}));
        QTest::mousePress(rows(), Qt::LeftButton, {}, rows()->pointOf(1, 10));
        QTest::mouseMove(rows(), rows()->pointOf(1, 14));
        QTest::mouseRelease(rows(), Qt::LeftButton, {}, rows()->pointOf(1, 14));
        command(Qt::Key_D);
        QTRY_COMPARE(framesOf(1), Spans({{0, 10}, {15, 30}, {35, 50}}));
    }

    void aJointIsDraggedInTheVideo() {
        click(rows(), rows()->pointOf(0, 3));
        auto* view = dynamic_cast<SceneWidget*>(child(window_.get(), "video view"));
        const QPointF origin = view->placeAt({}), step = view->placeAt({1, 1}) - origin;
        const auto onScreenAt = [&](QVector3D pixel) {
            return QPoint(qRound((pixel.x() / 64 - origin.x()) / step.x()),
                          qRound((pixel.y() / 48 - origin.y()) / step.y()));
        };
        const QPoint from = onScreenAt(noseInFrame(3));
        QTRY_COMPARE_GT(onScreen(view).pixelColor(from).blue() - onScreen(view).pixelColor(from).red(), 100);
        QTest::qWait(200);
        QTest::mousePress(view, Qt::LeftButton, {}, from);
        QTest::mouseMove(view, onScreenAt({30, 8, 0}));
        QTest::mouseRelease(view, Qt::LeftButton, {}, onScreenAt({30, 8, 0}));
        QTRY_COMPARE_LT(noseInFrame(3).distanceToPoint({30, 8, 0}), 1);
        QCOMPARE(noseInFrame(4), noseInFrame(2));
    }

    void theDialogSaysWhatItWouldDo() {
        press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        auto* dialog = child<QDialog>(window_.get());
        QTRY_VERIFY(std::ranges::any_of(dialog->findChildren<QLabel*>(),
                                        [](const QLabel* label) { return label->text().contains(u"has been done"); }));
        QVERIFY(!child<QAbstractButton>(dialog, "accept")->isEnabled());
        QVERIFY(child<QPushButton>(dialog, "accept")->isDefault());
        QCOMPARE(std::ranges::count_if(dialog->findChildren<QPushButton*>(), &QPushButton::isDefault), 1);
        dialog->reject();
    }
};

KINELENS_TEST(TracksWindowTest);

#include "tracks_window_test.moc"
