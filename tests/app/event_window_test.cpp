#include "actions/fuse.h"
#include "actions/train/train.h"
#include "tests/support/event_files.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/window_driver.h"
#include "widgets/charts/accuracy_chart.h"
#include "widgets/panels/stream_view.h"

#include <QComboBox>
#include <QLabel>
#include <QSlider>

using namespace kinelens;
using namespace kinelens::testing;

/// The real window on the demo's synthetic events. Each step goes on from the one before.
class EventWindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::unique_ptr<MainWindow> window_;
    bool broken_ = false;

    CurrentClip& current() const { return window_->workbench()->current(); }
    QWidget* scene() const { return child(window_.get(), "events view"); }
    const StreamView& view() const { return dynamic_cast<const StreamView&>(*scene()->parentWidget()); }
    static bool isYellow(const QColor& pixel) { return pixel.hsvSaturation() > 150 && std::abs(pixel.hue() - 55) < 6; }

    /// The numbers in the caption.
    QList<qint64> counts() const {
        QList<qint64> numbers;
        for (const auto& found : QRegularExpression(uR"(\d[\d,]*)"_s).globalMatch(view().caption()))
            numbers << found.captured().remove(u',').toLongLong();
        return numbers;
    }

    void slide(const char* name, Qt::Key key) const { QTest::keyClick(child<QSlider>(window_.get(), name), key); }

private Q_SLOTS:
    void initTestCase() {
        JobContext job;
        writeSyntheticRecordings(folder_.filePath(u"clips"_s), 12, 1, job, {.events = true});
        const Project project = Project::openOrCreate(folder_.filePath(u"project"_s));
        VERIFY_CONTAINS(importPaths(project, {folder_.filePath(u"clips"_s)}).summary(), "192 recordings in 96 clips");
        train(project,
              {.run = u"events"_s,
               .model = u"ev-gait-3dgraph"_s,
               .settings = {{u"epochs"_s, u"3"_s}, {u"test_samplings"_s, u"1"_s}}},
              job);
        window_ = std::make_unique<MainWindow>();
        window_->open({project.folder()});
        window_->show();
        activate(window_.get());
        waitUntil("the run shows", [&] { return window_->workbench()->project().run() != nullptr; });
    }

    void init() { QVERIFY2(!broken_, "An earlier step failed."); }
    void cleanup() { broken_ = QTest::currentTestFailed(); }
    void cleanupTestCase() { window_.reset(); }

    void fromAMistakeToItsGraph() {
        auto* chart = child<AccuracyChart>(window_.get());
        click(chart, chart->rowArea(0).center());
        waitUntil("the run has looked at the clip", [&] { return !current().explanation().parts.empty(); });
        QCOMPARE_NE(current().guesses().at(0).actionClass.id, current().clip()->label);
        current().playhead().setPlaying(false);
        const qint64 events = current().clip()->stream(eventsKindName)->details[u"events"].toInteger();
        QTRY_COMPARE(counts().value(0), events);
        QVERIFY(!view().legend());

        press(Qt::Key_G, Qt::ControlModifier);
        QTRY_VERIFY(view().legend() && view().caption().contains(u"isolated"));
        QCOMPARE(counts().at(0), std::ssize(current().explanation().parts));
        QTRY_VERIFY(extentOf(onScreen(scene()), isYellow).isValid());
        QCOMPARE_LE(window_->minimumSizeHint().width(), 1366);
    }

    void eachPoolingHasFewerNodesAndItsOwnActivations() {
        press(Qt::Key_BracketRight);
        for (int stage = 1; stage <= 3; ++stage) {
            const qint64 before = counts().at(0);
            press(Qt::Key_BracketRight);
            QTRY_COMPARE_LT(counts().at(0), before);
            QCOMPARE(counts().at(0), std::ssize(current().explanation().parts));
            QVERIFY(view().legend());
        }
        current().chooseLayer(u"Graph"_s);
        QTRY_COMPARE(counts().at(0), std::ssize(current().explanation().parts));
    }

    void slidersRebuildTheGraph() {
        const QList<qint64> own = counts();
        slide("radius", Qt::Key_Down);
        QTRY_COMPARE_LT(counts().at(1), own[1]);
        QCOMPARE(counts().at(0), own[0]);
        VERIFY_CONTAINS(view().caption(), "not the run's graph");
        QVERIFY(!view().legend());
        child<QSlider>(window_.get(), "box")->triggerAction(QSlider::SliderToMaximum);
        QTRY_COMPARE_LT(counts().at(0), own[0] / 8);
        click(child(window_.get(), "reset"));
        QTRY_COMPARE(counts(), own);
        press(Qt::Key_G, Qt::ControlModifier);
    }

    void theSlabFollowsThePlayheadAndFiltersShowWhatTheyDrop() {
        press(Qt::Key_Home);
        QTRY_VERIFY(view().caption().contains(u"128×128"));
        QTest::qWait(200);
        const QImage start = onScreen(scene());
        press(Qt::Key_Right, Qt::ShiftModifier);
        QTRY_COMPARE_NE(onScreen(scene()), start);

        press(Qt::Key_D, Qt::ControlModifier);
        QTRY_VERIFY(view().caption().startsWith(u"Filters keep"));
        const qint64 kept = counts().at(0);
        QVERIFY(kept > 30 && kept < 99);
        child<QSlider>(window_.get(), "refractory")->triggerAction(QSlider::SliderToMaximum);
        QTRY_COMPARE_LT(counts().at(0), kept);
    }

    void aFusionAcrossKindsExplainsEachStream() {
        JobContext job;
        const Project project = Project::open(folder_.filePath(u"project"_s));
        train(project, {.run = u"joints"_s, .model = u"agcnnet"_s, .settings = tinySettings(1)}, job);
        fuse(project, {.run = u"both"_s, .parts = {{.run = u"events"_s}, {.run = u"joints"_s}}}, job);
        window_->workbench()->project().showRuns(u"both"_s, {});
        waitUntil("both are explained", [&] { return current().inspection().layers.size() == 2; });
        QCOMPARE(current().explanation().kind, eventsKindName);
        press(Qt::Key_BracketRight);
        QTRY_VERIFY(extentOf(onScreen(child(window_.get(), "skeleton view")), isYellow).isValid());
    }

    void theImportDialogShowsItsGuess() {
        QByteArray text;
        for (const Event& event : randomEvents(500, {100, 100}))
            text += u"%1 %2 %3 %4\n"_s.arg(event.x).arg(event.y).arg(event.t).arg(event.on).toUtf8();
        QDialog* dialog = openDialog(window_.get(), Qt::Key_I);
        retype(child<QLineEdit>(dialog, "From"), put(folder_.filePath(u"bare.txt"_s), text));
        const auto* facts = child<QLabel>(dialog, "facts");
        QTRY_VERIFY(facts->text().contains(u"x,y,t,p"));
        VERIFY_CONTAINS(facts->text(), "128x128 (inferred)");
        retype(child<QLineEdit>(dialog, "Columns"), u"y,x,t,p"_s);
        QTRY_VERIFY(facts->text().contains(u"unit of time") && !facts->text().contains(u"x,y,t,p"));
        acceptWhenReady(dialog);
        waitUntil("it is imported", [&] { return window_->workbench()->project().catalog().indexOf(u"bare"_s) >= 0; });
    }
};

KINELENS_TEST(EventWindowTest);
#include "event_window_test.moc"
