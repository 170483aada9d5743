#include "actions/train/train.h"
#include "core/files.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/window_driver.h"
#include "widgets/charts/score_bars.h"
#include "widgets/charts/table_chart.h"
#include "widgets/panels/stream_view.h"
#include "widgets/why/findings_panel.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QTableView>

using namespace kinelens;
using namespace kinelens::testing;

/// The walk of docs/why.md in the real window. Each step goes on from the one before.
class WhyWindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::unique_ptr<MainWindow> window_;
    QString label_, takenFor_;
    bool broken_ = false;

    template <typename Widget = QWidget>
    Widget* find(const char* name = nullptr) const {
        return child<Widget>(window_.get(), name);
    }

    OpenProject& project() const { return window_->workbench()->project(); }
    CurrentClip& current() const { return window_->workbench()->current(); }
    int clipRows() const { return find<QTableView>("clips")->model()->rowCount(); }

    void pick(const char* box, const QString& text) const {
        auto* choices = find<QComboBox>(box);
        choices->setCurrentIndex(choices->findText(text, Qt::MatchContains));
        Q_EMIT choices->activated(choices->currentIndex());
    }

    const Table& finding(const QString& title) const {
        pick("finding", title);
        return finished();
    }

    const Table& finished() const {
        const Table& table = find<FindingsPanel>()->table();
        waitUntil("the finding shows", [&] { return !table.rows.isEmpty(); });
        return table;
    }

    TableChart* chart() const { return dynamic_cast<TableChart*>(child<ChartWidget>(find<FindingsPanel>())); }

    void clickRow(const QString& text) const {
        auto* rows = find<QTableView>("findings");
        const QModelIndex index = rows->model()->match(rows->model()->index(0, 0), Qt::DisplayRole, text).value(0);
        QVERIFY(index.isValid());
        rows->scrollTo(index);
        click(rows->viewport(), rows->visualRect(index).center());
    }

    QByteArray saved(const QString& command, const QString& name) const {
        const QString path = folder_.filePath(name);
        for (QAction* action : window_->findChildren<QAction*>())
            if (action->text().startsWith(command)) action->trigger();
        auto* dialog = find<QFileDialog>();
        activate(dialog);
        retype(child<QLineEdit>(dialog, "fileNameEdit"), path);
        static_cast<QDialog*>(dialog)->accept();
        activate(window_.get());
        waitUntil("it is saved", [&] { return QFileInfo::exists(path); });
        return readBytes(path);
    }

    /// With KINELENS_PICTURES set to a folder, the test also takes the manual's pictures.
    void takePicture(const QString& name) const {
        const QString folder = qEnvironmentVariable("KINELENS_PICTURES");
        if (folder.isEmpty()) return;
        QTest::qWait(1500);
        onScreen(window_.get()).save(folder + u'/' + name);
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

    void scoresAloneShowThePairAndItsSlices() {
        const QString file = realData(u"skeleton/scores/ntux_msg3d/epoch1_test_score.pkl"_s);
        if (file.isEmpty()) return;
        window_->open({file});
        activate(find<QDialog>());
        acceptWhenReady(find<QDialog>());
        waitUntil("the run shows", [&] { return project().run() != nullptr; });
        press(Qt::Key_4, Qt::ControlModifier);
        finished();
        clickRow(project().catalog().classes().at(28).name + u" → writing"_s);
        QCOMPARE(clipRows(), 17);
        takePicture(u"why-pairs.png"_s);
        VERIFY_CONTAINS(finding(u"One pair"_s).note, "17 of 89 clips");
        QVERIFY(finding(u"slice"_s).rows.size() > 3);
    }

    void aLassoOnTheMapChoosesClips() {
        if (realData(u"skeleton/scores"_s).isEmpty()) return;
        const Table& map = finding(u"Map"_s);
        QTest::qWait(50);
        const QRect box = chart()->rowArea(0).toRect().adjusted(-12, -12, 12, 12);
        QTest::mousePress(chart(), Qt::LeftButton, {}, box.topLeft());
        for (const QPoint corner : {box.topRight(), box.bottomRight(), box.bottomLeft(), box.topLeft()})
            QTest::mouseMove(chart(), corner);
        QTest::mouseRelease(chart(), Qt::LeftButton, {}, box.topLeft());
        QCOMPARE(find<QLineEdit>("filter")->text(), u"chosen = yes");
        QVERIFY(clipRows() > 5 && clipRows() < map.rows.size() / 4);
    }

    void aMistakeInOutsideScoresPlaysItsRecording() {
        const QString file = realData(u"skeleton/scores/mmnet_nucla/123/joint_result_msg3d.pkl"_s);
        if (file.isEmpty()) return;
        const Project nucla = Project::openOrCreate(folder_.filePath(u"nucla"_s));
        importPaths(nucla, {realData(u"skeleton/nucla/all_sqe"_s)});
        window_->open({nucla.folder()});
        window_->open({file});
        activate(find<QDialog>());
        acceptWhenReady(find<QDialog>());
        waitUntil("the run shows", [&] { return project().run() != nullptr; });
        press(Qt::Key_4, Qt::ControlModifier);
        clickRow(finished().text(0, 0));
        waitUntil("it plays", [&] { return current().isOpen() && current().playhead().isPlaying(); });
        VERIFY_CONTAINS(current().streams().at(0).info.source.path, current().id() + u".json"_s);
        QVERIFY(current().id().endsWith(u"_v03") &&
                current().guesses().first().actionClass.id != current().clip()->label);
    }

    void aMistakePlaysBesideTheNearestCorrectClips() {
        JobContext job;
        const Project demo = Project::openOrCreate(folder_.filePath(u"synthetic"_s));
        writeSyntheticRecordings(folder_.filePath(u"clips"_s), 12, 4, job);
        importPaths(demo, {folder_.filePath(u"clips"_s)});
        train(demo, {.run = u"early"_s, .model = u"agcnnet"_s, .settings = tinySettings(2)}, job);
        train(demo, {.run = u"student"_s, .model = u"agcnnet"_s, .settings = demoRuns().last().settings}, job);
        window_->open({demo.folder()});
        waitUntil("the run shows", [&] { return project().run() != nullptr; });
        press(Qt::Key_4, Qt::ControlModifier);
        // Which pairs it confuses depends on the number of threads.
        QStringList pairs;
        for (const Table::Row& row : finished().rows)
            pairs << row.cells.first().toString();
        const QString pair = pairs.filter(u"writing → playing"_s).value(0, pairs.first());
        label_ = pair.section(u" → "_s, 0, 0);
        takenFor_ = pair.section(u" → "_s, 1);
        clickRow(pair);
        waitUntil("two more clips show", [&] {
            return current().isOpen() && current().sideViews().size() == 2 &&
                   current().sideViews()[0].title.startsWith(label_);
        });
        VERIFY_CONTAINS(current().sideViews()[1].title, takenFor_);
        for (const SideView& side : current().sideViews())
            QCOMPARE_LT(std::abs(side.stream.info.toClipTime(side.stream.info.durationUs) - current().clip()->endUs()),
                        10);
    }

    void evidenceAndHidingSayWhatDecided() {
        pick("show", u"its prediction"_s);
        waitUntil("the evidence shows", [&] { return current().explanation().measure.startsWith(u"evidence"); });
        QCOMPARE(find<QLabel>("probe note")->text(),
                 u"Orange speaks for %1, and blue for %2."_s.arg(takenFor_, label_));
        press(Qt::Key_Space);
        current().playhead().seek(current().playhead().durationUs() / 2);
        takePicture(u"why-evidence.png"_s);

        retype(find<QLineEdit>("hide"), u"right hand"_s);
        const auto* scores = window_->findChild<ScoreBars*>("hidden scores");
        waitUntil("the scores move", [&] { return !scores->guesses().isEmpty(); });
        const Guess before = current().guesses().first();
        QVERIFY(std::ranges::any_of(scores->guesses(), [&](const Guess& after) {
            return after.actionClass.id == before.actionClass.id &&
                   std::abs(after.probability - before.probability) > 0.01;
        }));
    }

    void theHandsAndTheDeletionCurvesShow() {
        pick("beside", u"nothing"_s);
        press(Qt::Key_H, Qt::ControlModifier | Qt::ShiftModifier);
        const auto& hands = dynamic_cast<const StreamView&>(*find("hands view")->parentWidget());
        QTRY_VERIFY(hands.caption().contains(u"jitter"));
        pick("finding", u"Deletion"_s);
        click(find("compute"));
        VERIFY_CONTAINS(finished().note, "Evidence does in");
        takePicture(u"why-hands.png"_s);
    }

    void aSecondRunsAttentionStandsBeside() {
        project().showRuns(u"student"_s, u"early"_s);
        waitUntil("both show", [&] { return project().comparison() != nullptr; });
        pick("beside", u"compared"_s);
        waitUntil("its view shows", [&] { return current().sideViews().size() == 1; });
        VERIFY_CONTAINS(current().sideViews()[0].title, "early: ");
        QVERIFY(current().sideViews()[0].explanation.parts != current().explanation().parts);
        VERIFY_CONTAINS(finding(u"Two runs"_s).note, "McNemar");
    }

    void everythingCanBeTakenAway() {
        VERIFY_CONTAINS(saved(u"Save the finding's chart"_s, u"chart.svg"_s), "change</text>");
        VERIFY_CONTAINS(saved(u"Save the finding's table"_s, u"table.tex"_s), "\\toprule");
        VERIFY_CONTAINS(saved(u"Save the run's report"_s, u"report.html"_s), "the nearest correct");
        QVERIFY(QImage::fromData(saved(u"Save the view as a picture"_s, u"view.png"_s)).width() > 500);
        saved(u"Save the view as a film"_s, u"view.mp4"_s);
        QCOMPARE(readRecording(folder_.filePath(u"view.mp4"_s)).recording.details[u"frames"].toInteger(),
                 std::ssize(current().playhead().frameTimes()));
    }

    void theOtherWorkspacesShowTheClipAloneAndWhole() {
        press(Qt::Key_1, Qt::ControlModifier);
        QVERIFY(current().mask().isEmpty() && current().sideViews().isEmpty() && current().contrast() == Contrast());
    }
};

KINELENS_TEST(WhyWindowTest);
#include "why_window_test.moc"
