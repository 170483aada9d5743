#include "actions/label.h"
#include "core/store/clip_store.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/window_driver.h"
#include "widgets/charts/accuracy_chart.h"
#include "widgets/charts/confusion_matrix.h"
#include "widgets/charts/layer_charts.h"
#include "widgets/charts/score_bars.h"
#include "widgets/common/theme.h"
#include "widgets/dialogs/sweep_results.h"
#include "widgets/panels/curves_panel.h"
#include "widgets/panels/stream_view.h"
#include "widgets/panels/timeline.h"

#include <QComboBox>
#include <QLabel>
#include <QTableView>
#include <QToolButton>
#include <QTreeWidget>

using namespace kinelens;
using namespace kinelens::testing;

/// One visit to the real window, by mouse and keys. Each step goes on from the one before.
class MainLoopTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QString projectFolder_ = folder_.filePath(u"project"_s);
    std::unique_ptr<MainWindow> window_;
    bool broken_ = false;

    template <typename Widget = QWidget>
    Widget* find(const char* name = nullptr) const {
        return child<Widget>(window_.get(), name);
    }

    OpenProject& project() const { return window_->workbench()->project(); }
    CurrentClip& current() const { return window_->workbench()->current(); }
    int rows() const { return find<QTableView>("clips")->model()->rowCount(); }
    QString shownLabel() const { return project().catalog().className(current().clip()->label); }

    QString storedLabel(const QString& clip) const {
        const Catalog catalog = loadCatalog(Project::open(projectFolder_));
        return catalog.className(catalog.clip(clip).label);
    }

    QRect extentInView(bool (*test)(const QColor&)) const { return extentOf(onScreen(find("skeleton view")), test); }
    static bool isColoured(const QColor& pixel) { return pixel.hsvSaturation() > 120 && pixel.value() > 50; }
    // The two ends of the attention scale.
    static bool isYellow(const QColor& pixel) { return isColoured(pixel) && std::abs(pixel.hue() - 55) < 10; }
    static bool isPurple(const QColor& pixel) { return isColoured(pixel) && std::abs(pixel.hue() - 285) < 15; }

    void train(const QString& name, const QMap<QString, QString>& settings, const QString& teacher = {}) const {
        QDialog* dialog = openDialog(window_.get(), Qt::Key_T);
        if (!name.isEmpty()) retype(child<QLineEdit>(dialog, "Name"), name);
        if (!teacher.isEmpty()) child<QComboBox>(dialog, "Teacher")->setCurrentText(teacher);
        for (const auto& [key, value] : settings.asKeyValueRange())
            retype(child<QLineEdit>(dialog, qPrintable(key)), value);
        acceptWhenReady(dialog);
    }

    void waitForRun(const QString& name) const {
        waitUntil("the run shows", [&] { return project().run() != nullptr && project().run()->run.name() == name; });
    }

private Q_SLOTS:
    void initTestCase() {
        window_ = std::make_unique<MainWindow>();
        window_->show();
        activate(window_.get());
    }

    void init() { QVERIFY2(!broken_, "An earlier step failed."); }
    void cleanup() { broken_ = QTest::currentTestFailed(); }
    void cleanupTestCase() { window_.reset(); }

    void importFromTheEmptyWindow() {
        const QString clips = writeSmallDataset(folder_.filePath(u"clips"_s));
        put(clips + u"/broken.skeleton"_s, "2\n0\n");
        QDialog* dialog = openDialog(window_.get(), Qt::Key_I);
        retype(child<QLineEdit>(dialog, "From"), clips);
        retype(child<QLineEdit>(dialog, "Project"), projectFolder_);
        QTRY_VERIFY(child<QLabel>(dialog, "verdict")->text().contains(u"96 labels in 8 classes"));
        auto* files = child<QTreeWidget>(dialog);
        files->setCurrentItem(files->topLevelItem(files->topLevelItemCount() - 1));
        const auto preview = [&] { return extentOf(onScreen(child(dialog, "skeleton preview")), isColoured); };
        QTRY_VERIFY(preview().isValid());
        const QRect first = preview();
        QTRY_COMPARE_NE(preview(), first);
        VERIFY_CONTAINS(child<QLabel>(dialog, "facts")->text(), "kinect-v2");
        acceptWhenReady(dialog);
        waitUntil("the clips are listed",
                  [&] { return rows() == 96 && !window_->workbench()->banner().text().isEmpty(); });
        VERIFY_CONTAINS(window_->workbench()->banner().text(), "1 file could not be read");
        QCOMPARE_LE(window_->minimumSizeHint().width(), 1366);
        QCOMPARE_LE(window_->minimumSizeHint().height(), 700);
    }

    void aPersonStandsUpAndCanBeOrbited() {
        retype(find<QLineEdit>("filter"), u"class = standing up"_s);
        press(Qt::Key_Return);
        QCOMPARE(rows(), 12);
        const auto frames = [&] { return std::ssize(current().playhead().frameTimes()); };
        QTRY_COMPARE(frames(), current().clip()->streams[0].details[u"frames"].toInt());
        QTRY_VERIFY(extentInView(isColoured).isValid());
        QTest::qWait(300);
        const QRect seated = extentInView(isColoured);

        press(Qt::Key_End);
        QCOMPARE(current().playhead().frame(), frames() - 1);
        QTRY_COMPARE_LT(extentInView(isColoured).top(), seated.top() - 20);
        const QRect standing = extentInView(isColoured);
        QWidget* view = find("skeleton view");
        QCOMPARE_GT(standing.height(), 2 * standing.width());
        QCOMPARE_GT(standing.height(), view->height() / 2);
        QVERIFY(view->rect().adjusted(2, 2, -2, -2).contains(standing));
        press(Qt::Key_Left, Qt::ShiftModifier);
        QCOMPARE(current().playhead().frame(), frames() - 11);
        press(Qt::Key_End);

        // From above, a standing person is short.
        QTest::mousePress(view, Qt::LeftButton, {}, {100, 50});
        QTest::mouseMove(view, {100, 250});
        QTest::mouseRelease(view, Qt::LeftButton, {}, {100, 250});
        QTRY_COMPARE_LT(extentInView(isColoured).height(), standing.height() / 2);
        QTest::mouseDClick(view, Qt::LeftButton);
        QTRY_COMPARE(extentInView(isColoured), standing);
    }

    void aWrongFilterSaysWhyAndKeepsTheRows() {
        retype(find<QLineEdit>("filter"), u"subjct = 2"_s);
        press(Qt::Key_Return);
        VERIFY_CONTAINS(find<QLabel>("filter error")->text(), "no field");
        QCOMPARE(rows(), 12);
    }

    void trainAndReadTheChart() {
        train(u"teacher"_s, tinySettings(25));
        waitForRun(u"teacher"_s);
        const Evaluation& evaluation = project().run()->evaluation;
        VERIFY_CONTAINS(find<QLabel>("accuracy")->text(), evaluation.overall.describe());
        QTRY_COMPARE(find<CurvesPanel>()->pointCounts().value(u"teacher"_s), 25);

        auto* chart = find<AccuracyChart>();
        QCOMPARE(chart->classNames().first(), evaluation.classes[evaluation.weakestClass()].actionClass.name);
        const auto barLength = [&](qsizetype row) {
            return extentOf(onScreen(chart).copy(chart->rowArea(row).toRect()),
                            [](const QColor& pixel) { return pixel == rightColour() || pixel == wrongColour(); })
                .width();
        };
        QTRY_COMPARE_GT(barLength(7), 100);
        const double worst = evaluation.classes[evaluation.weakestClass()].tally.accuracy();
        QCOMPARE_LT(std::abs(barLength(0) - worst * barLength(7)), 3);

        find<QComboBox>("order")->setCurrentText(u"By name"_s);
        QCOMPARE(chart->classNames().first(), u"clapping"_s);
        find<QComboBox>("order")->setCurrentText(u"Worst first"_s);
    }

    void aFailingClassPlaysWithAttention() {
        auto* chart = find<AccuracyChart>();
        click(chart, chart->rowArea(0).center());
        QCOMPARE(rows(), 4);
        QCOMPARE(shownLabel(), chart->classNames().first());
        QVERIFY(find<ScoreBars>()->guesses().first().actionClass.name != shownLabel());
        QTRY_COMPARE_GT(current().playhead().frame(), 5);

        QTRY_VERIFY(extentInView(isYellow).isValid());
        QTRY_VERIFY(extentInView(isPurple).isValid());
        const auto* timeline = find<Timeline>();
        const auto strip = [&] { return onScreen(timeline).copy(timeline->attentionArea().toRect()); };
        QTRY_VERIFY(extentOf(strip(), isYellow).isValid() && extentOf(strip(), isPurple).isValid());
        press(Qt::Key_Space);
        QVERIFY(!current().playhead().isPlaying());
    }

    void layersGraphsTrailsAndInputs() {
        const std::vector<float> overall = current().explanation().parts;
        press(Qt::Key_BracketRight);
        QCOMPARE(find<QComboBox>("layer")->currentText(), u"Block 1"_s);
        QVERIFY(current().explanation().parts != overall);
        QTRY_VERIFY(extentOf(onScreen(find<ChannelStrip>()), isYellow).isValid());

        const auto isOrange = [](const QColor& pixel) {
            return isColoured(pixel) && std::abs(pixel.hue() - wrongColour().hue()) < 5;
        };
        QVERIFY(!extentInView(isOrange).isValid());
        press(Qt::Key_G, Qt::ControlModifier);
        QTRY_COMPARE_GT(extentInView(isOrange).height(), 40);
        QTRY_COMPARE_GT(extentOf(onScreen(find<GraphMatrix>()), isOrange).height(), 100);
        press(Qt::Key_G, Qt::ControlModifier);

        press(Qt::Key_P, Qt::ControlModifier);
        QList<StreamView*> views = window_->findChildren<StreamView*>();
        views.removeIf([](const StreamView* view) { return !view->isVisible(); });
        QCOMPARE(views.size(), 3);
        for (const StreamView* view : views)
            QTRY_COMPARE_GT(extentOf(onScreen(child(view, "skeleton view")), isColoured).height(), 40);
        press(Qt::Key_P, Qt::ControlModifier);

        // Without attention the joints are blue, so the green is the trails'.
        const auto isGreen = [](const QColor& pixel) { return isColoured(pixel) && std::abs(pixel.hue() - 164) < 8; };
        project().showRuns({}, {});
        QTRY_VERIFY(project().run() == nullptr && !extentInView(isGreen).isValid());
        current().playhead().step(20 - current().playhead().frame());
        press(Qt::Key_J, Qt::ControlModifier);
        QTRY_VERIFY(extentInView(isGreen).isValid());
        press(Qt::Key_J, Qt::ControlModifier);
        project().showRuns(u"teacher"_s, {});
        waitForRun(u"teacher"_s);
    }

    void aCellLeadsToAPlantedLabelWhichIsMendedAndUndone() {
        auto* matrix = find<ConfusionMatrix>();
        const QStringList& names = matrix->classNames();
        click(matrix, matrix->cellArea(names.indexOf(u"clapping"), names.indexOf(u"standing up")).center());
        const QString planted = u"synthetic_a7_s10_t1"_s;
        QCOMPARE(current().id(), planted);

        const qint64 correct = project().run()->evaluation.overall.correct;
        type(u"sta"_s);
        press(Qt::Key_Return);
        QTRY_COMPARE(shownLabel(), u"standing up"_s);
        QCOMPARE(storedLabel(planted), u"standing up"_s);
        QCOMPARE(project().run()->evaluation.overall.correct, correct + 1);
        VERIFY_CONTAINS(find<QLabel>("caveats")->text(), "With the imported labels");

        press(Qt::Key_1);
        press(Qt::Key_Z, Qt::ControlModifier);
        press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE(current().history().size(), 5);
        QCOMPARE(storedLabel(planted), u"clapping"_s);
        QCOMPARE(project().run()->evaluation.overall.correct, correct);
        press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QTRY_COMPARE(shownLabel(), u"standing up"_s);
        QVERIFY(current().history().first().predictionShown);
    }

    void trainingAgainUsesTheMendedLabel() {
        train({}, {}, u"teacher"_s);
        waitForRun(u"teacher-2"_s);
        QCOMPARE(project().comparison()->run.name(), u"teacher"_s);
        const RunRecord& record = project().run()->results->record();
        QCOMPARE(record.recipe.settings, project().comparison()->results->record().recipe.settings);
        const auto mended = std::ranges::find(record.samples, u"synthetic_a7_s10_t1"_s, &RunSample::clip);
        QCOMPARE(record.classes[mended->label].name, u"standing up"_s);
    }

    void theWindowWorksWhileAJobTrainsAndTheJobStops() {
        train(u"endless"_s, {{u"epochs"_s, u"100000"_s}});
        const auto epochsShown = [&] { return find<CurvesPanel>()->pointCounts().value(u"endless"_s); };
        waitUntil("its curve grows", [&] { return epochsShown() > 2; });
        QTRY_VERIFY(window_->findChildren<QLabel*>("status").last()->text().contains(u"left"));

        press(Qt::Key_M, Qt::ControlModifier);
        press(Qt::Key_PageDown);
        QTRY_VERIFY(!current().explanation().parts.empty());
        QTRY_COMPARE_GT(current().playhead().frame(), 5);
        press(Qt::Key_6);
        QTRY_COMPARE(storedLabel(current().id()), u"waving"_s);

        const auto job = project().jobs().unfinished().first();
        click(find<QToolButton>("cancel"));
        QTRY_COMPARE(job->status().state, Job::State::Cancelled);
        QTRY_VERIFY(window_->findChild<QToolButton*>("resume") != nullptr &&
                    window_->findChild<QToolButton*>("resume")->isVisible());
        click(find<QToolButton>("resume"));
        QTRY_VERIFY(project().jobs().unfinished().first()->status().progress.done > job->status().progress.done);
        project().jobs().unfinished().first()->cancel();
        QTRY_VERIFY(project().jobs().unfinished().isEmpty());
    }

    void anotherProcesssEditShowsAsText() {
        const QString name = u"<b>new</b> & odd"_s;
        labelClips(Project::open(projectFolder_), {current().id()}, name);
        QTRY_COMPARE(find<QComboBox>("label")->currentText(), name);
        QVERIFY(find<AccuracyChart>()->classNames().contains(name));
        auto* chart = find<AccuracyChart>();
        click(chart, chart->rowArea(chart->classNames().indexOf(name)).center());
        QCOMPARE(rows(), 1);
    }

    void thePaletteTurnsTheViewDark() {
        openDialog(window_.get(), Qt::Key_K);
        type(u"dark"_s);
        press(Qt::Key_Return);
        activate(window_.get());
        QTRY_COMPARE_LT(onScreen(find("skeleton view")).pixelColor(3, 3).lightness(), 60);
    }

    void fuseExportAndSweep() {
        acceptWhenReady(openDialog(window_.get(), Qt::Key_U));
        waitForRun(u"fusion-1"_s);
        QTRY_COMPARE(find<QComboBox>("layer")->itemText(1), u"teacher-2"_s);

        QDialog* dialog = openDialog(window_.get(), Qt::Key_E);
        retype(child<QLineEdit>(dialog, "To"), folder_.filePath(u"out.pkl"_s));
        acceptWhenReady(dialog);
        QTRY_VERIFY(window_->workbench()->banner().text().contains(u"Exported 96 clips"));

        dialog = openDialog(window_.get(), Qt::Key_R);
        retype(child<QLineEdit>(dialog, "Vary"), u"frames=4, 6 rate=0.02"_s);
        retype(child<QLineEdit>(dialog, "epochs"), u"1"_s);
        acceptWhenReady(dialog);
        waitUntil("the sweep's table shows", [&] { return window_->findChild<SweepResults*>() != nullptr; });
        const auto* table = child<QTreeWidget>(find<SweepResults>());
        QTRY_COMPARE(table->topLevelItemCount(), 2);
        QCOMPARE(table->topLevelItem(1)->text(0), u"frames=6, rate=0.02"_s);
        VERIFY_CONTAINS(table->topLevelItem(1)->text(2), "%");
        find<SweepResults>()->close();
        activate(window_.get());
    }

    void reopenedItShowsTheLastRunAndTheLabels() {
        press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(window_->workbench() == nullptr);
        window_->open({projectFolder_});
        waitForRun(u"sweep-1/frames=6, rate=0.02/seed0-fold1"_s);
        QCOMPARE(project().catalog().className(project().catalog().clip(u"synthetic_a7_s10_t1"_s).label),
                 u"standing up"_s);
    }
};

KINELENS_TEST(MainLoopTest);
#include "main_loop_test.moc"
