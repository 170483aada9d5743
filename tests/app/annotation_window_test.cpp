#include "actions/annotations/merge_copies.h"
#include "core/files.h"
#include "tests/support/annotated_project.h"
#include "tests/support/window_driver.h"
#include "widgets/annotate/tier_view.h"
#include "widgets/panels/stream_view.h"

#include <QLabel>
#include <QListView>
#include <QProcess>
#include <QTableWidget>

#include <cstdio>

using namespace kinelens;
using namespace kinelens::testing;

/// The real window, on synthetic takes of 30 frames a second.
class AnnotationWindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder_;
    std::unique_ptr<MainWindow> window_;

    CurrentClip& current() const { return window_->workbench()->current(); }
    OpenProject& project() const { return window_->workbench()->project(); }

    void open(const QString& folder) {
        window_ = std::make_unique<MainWindow>();
        window_->open({folder});
        window_->show();
        activate(window_.get());
        settle();
    }

    /// Until every key so far has had its effect.
    void settle() const {
        bool done = false;
        project().start(
            Lane::Store, {}, window_.get(), [](const Project&, JobContext&) {},
            [&](const Result<void>&) { done = true; });
        waitUntil("the edits show", [&] { return done && current().isOpen(); });
    }

    static void step(int tens) {
        for (int count = 0; count < std::abs(tens); ++count)
            press(tens > 0 ? Qt::Key_Right : Qt::Key_Left, Qt::ShiftModifier);
    }

    static void enter(const QString& text) {
        type(text);
        press(Qt::Key_Return);
    }

    /// "walk 10-21", in frames.
    QStringList marked() const {
        settle();
        QStringList all;
        for (const Interval& one : current().clip()->intervals)
            all << u"%1 %2-%3"_s.arg(project().catalog().className(one.label))
                       .arg(frameAt(current().playhead().edges(), one.beginUs))
                       .arg(frameAt(current().playhead().edges(), one.endUs));
        return all;
    }

    QDialog* dialogOf(Qt::Key key) const {
        press(key);
        auto* dialog = child<QDialog>(window_.get());
        activate(dialog);
        return dialog;
    }

    void workByKeyboard() {
        enter(u"walk"_s);
        press(Qt::Key_Return, Qt::ControlModifier);
        settle();
        QCOMPARE(current().id(), u"take_2"_s);
        step(1);
        press(Qt::Key_I);
        step(2);
        press(Qt::Key_O);
        enter(u"sit"_s); // before the interval is on the disk
        press(Qt::Key_Left, Qt::AltModifier);
        press(Qt::Key_Right, Qt::AltModifier | Qt::ShiftModifier);
        QCOMPARE(marked(), QStringList{"sit 9-32"});
        step(-1);
        press(Qt::Key_Slash);
        press(Qt::Key_1);
        press(Qt::Key_F3);
        enter(u"unsure"_s);
        press(Qt::Key_F4);
        step(3);
        press(Qt::Key_I);
        step(1);
        press(Qt::Key_2);
        step(1);
        press(Qt::Key_Period);
        press(Qt::Key_1);
        QCOMPARE(marked(), (QStringList{"sit 9-20", "walk 20-32", "sit 50-61", "walk 70-70"}));
        press(Qt::Key_Left, Qt::ControlModifier);
        QCOMPARE(current().playhead().frame(), 50);
        press(Qt::Key_Delete);
        press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(marked().size(), 4);
        press(Qt::Key_Escape);
        press(Qt::Key_2);
        settle();
        VERIFY_CONTAINS(child<QLabel>(window_.get(), "progress")->text(), "2 of 3 labelled. You have done 2, at ");
    }

private Q_SLOTS:
    void init() { folder_ = std::make_unique<QTemporaryDir>(); }
    void cleanup() { window_.reset(); }

    /// It runs itself as the process that is killed.
    void everyEditThatShowedSurvivesAKill() {
        if (const QString folder = qEnvironmentVariable("PROJECT_TO_BE_KILLED"); !folder.isEmpty()) {
            open(folder);
            workByKeyboard();
            if (QTest::currentTestFailed()) return;
            std::puts(qPrintable(u"shown "_s + contentsOf(project().catalog()).join(u'\t')));
            std::fflush(stdout);
            QTest::qSleep(60'000); // with no event loop, so that nothing more could be saved
            return;
        }
        const Project project = projectOfTakes(folder_->path(), 3, false);
        QProcess annotator;
        annotator.setEnvironment(QProcess::systemEnvironment() << u"PROJECT_TO_BE_KILLED="_s + project.folder());
        annotator.start(QCoreApplication::applicationFilePath(),
                        {u"AnnotationWindowTest"_s, QTest::currentTestFunction()});
        QString output;
        while (!output.contains(QRegularExpression(u"\nshown .*\n"_s))) {
            QVERIFY2(annotator.waitForReadyRead(120'000), qPrintable(output));
            output += annotator.readAll();
            QVERIFY2(!output.contains(u"FAIL"), qPrintable(output));
        }
        annotator.kill();
        annotator.waitForFinished();
        QCOMPARE(annotator.exitStatus(), QProcess::CrashExit);

        open(project.folder());
        const QStringList found = contentsOf(this->project().catalog());
        QCOMPARE(found, output.section(u"\nshown "_s, 1).chopped(1).split(u'\t'));
        VERIFY_CONTAINS(found.join(u'\n'), "walk, 0:00.667 to 0:01.067, flagged, \"unsure\"");
    }

    void theMouseMarksDragsAndSnaps() {
        open(projectOfTakes(folder_->path(), 1, false).folder());
        press(Qt::Key_2, Qt::ControlModifier);
        auto* view = child<TierView>(window_.get());
        view->zoom(4, 0);
        const auto at = [&](double frame) {
            return QPointF(view->axis().xOf(qRound64(frame * 1e6 / 30)), view->bandOfLine(0).top + 8).toPoint();
        };
        const auto drag = [&](double from, double to) {
            QTest::mousePress(view->viewport(), Qt::LeftButton, {}, at(from));
            QTest::mouseMove(view->viewport(), at(to));
            QTest::mouseRelease(view->viewport(), Qt::LeftButton, {}, at(to));
            settle();
        };
        drag(20, 40);
        enter(u"walk"_s);
        drag(70, 60);
        drag(65, 46); // a frame short of the other's end
        QCOMPARE(marked(), (QStringList{"walk 20-40", " 40-50"}));
        drag(20, 11);
        click(view->viewport(), at(100));
        click(view->viewport(), at(30));
        QCOMPARE(current().playhead().frame(), 11);
        press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(marked(), QStringList{"walk 11-50"});
        const QColor inside = onScreen(view->viewport()).pixelColor(at(48));
        QTRY_VERIFY2(onScreen(view->viewport()).pixelColor(at(48)).blue() >
                         onScreen(view->viewport()).pixelColor(at(48)).red() + 40,
                     qPrintable(inside.name()));

        press(Qt::Key_Escape);
        press(Qt::Key_Space);
        QTRY_VERIFY(current().playhead().frame() > 60);
        const qsizetype shown = current().playhead().frame();
        window_->workbench()->marking().addPoint();
        QCOMPARE(marked().last(), u" %1-%1"_s.arg(shown));
    }

    void theGridLabelsManyAndTheHistoryReverts() {
        open(projectOfTakes(folder_->path(), 4, false).folder());
        press(Qt::Key_3, Qt::ControlModifier);
        const auto* grid = child<QListView>(window_.get(), "grid");
        QTRY_VERIFY(extentOf(onScreen(grid).copy(10, 10, 110, 80), [](const QColor& pixel) {
                        return pixel.blue() > pixel.red() + 80;
                    }).isValid());
        const QImage first = onScreen(grid);
        QTRY_VERIFY(onScreen(grid) != first);
        press(Qt::Key_Right);
        press(Qt::Key_Right, Qt::ShiftModifier);
        enter(u"walk"_s);
        settle();
        QCOMPARE(contentsOf(project().catalog()).filter(u"|walk"_s),
                 (QStringList{"take_2|walk||{}", "take_3|walk||{}"}));
        QVERIFY(grid->hasFocus());

        QDialog* history = dialogOf(Qt::Key_F7);
        const auto* table = child<QTableWidget>(history);
        QTRY_COMPARE(table->rowCount(), 3);
        QCOMPARE(table->item(0, 1)->text(), u"by tester"_s);
        press(Qt::Key_R, Qt::AltModifier);
        QTRY_COMPARE(contentsOf(project().catalog()).filter(u"|walk"_s).size(), 1);
    }

    void proposalsAreAcceptedOrHidden() {
        const Project stored = projectOfTakes(folder_->path(), 2, false);
        mark(stored, u"take_1"_s, u"walk"_s, 1, 2, {.model = u"r"_s, .isProposal = true});
        mark(stored, u"take_1"_s, u"walk"_s, 3, 4, {.model = u"r"_s, .isProposal = true});
        open(stored.folder());
        const TierLayout& layout = window_->workbench()->marking().layout();
        press(Qt::Key_B, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(layout.rows.size(), 1);
        enter(u"sit"_s);
        settle();
        QVERIFY(!loadHistory(stored).first().predictionShown);
        press(Qt::Key_B, Qt::ControlModifier | Qt::ShiftModifier);
        press(Qt::Key_Down, Qt::ControlModifier);
        press(Qt::Key_Right, Qt::ControlModifier);
        press(Qt::Key_Return, Qt::ControlModifier);
        press(Qt::Key_Delete);
        settle();
        QCOMPARE(contentsOf(stored).filter(u"take_1:"_s),
                 QStringList{"take_1: walk, 0:01.000 to 0:02.000, accepted from r"});
        QVERIFY(loadHistory(stored).first().predictionShown);
    }

    void anotherCopyIsMergedAndSettled() {
        const Project ours = projectOfTakes(folder_->filePath(u"a"_s), 2, false),
                      theirs = projectOfTakes(folder_->filePath(u"b"_s), 2, false);
        labelClips(ours, {u"take_2"_s}, u"walk"_s);
        labelClips(theirs, {u"take_2"_s}, u"run"_s);
        open(ours.folder());
        QDialog* dialog = dialogOf(Qt::Key_F9);
        child<QLineEdit>(dialog)->setText(theirs.folder());
        press(Qt::Key_M, Qt::AltModifier);
        const auto* table = child<QTableWidget>(dialog);
        QTRY_COMPARE(table->rowCount(), 1);
        VERIFY_CONTAINS(child<QLabel>(dialog, "message")->text(), "kappa is 0.00");
        QCOMPARE(table->item(0, 1)->text() + table->item(0, 3)->text(), u"walkrun"_s);
        QCOMPARE(current().id(), u"take_2"_s);
        press(Qt::Key_T, Qt::AltModifier);
        QTRY_COMPARE(table->rowCount(), 0);
        QVERIFY(contentsOf(ours).contains(u"take_2|run||{}"));
    }

    void camerasStayInStepAndSoundPlays() {
        const QString heard = folder_->filePath(u"heard.raw"_s);
        qputenv("SDL_AUDIO_DRIVER", "disk");
        qputenv("SDL_AUDIO_DISK_OUTPUT_FILE", heard.toUtf8());
        for (const QString& camera : {u"a"_s, u"b"_s})
            put(folder_->filePath(u"take/%1.mp4"_s.arg(camera)), readBytes(KINELENS_FIXTURES u"/tone.mp4"_s));
        const Project stored = Project::openOrCreate(folder_->filePath(u"project"_s));
        importPaths(stored, {folder_->filePath(u"take"_s)}, u"{id}/{stream}"_s);
        open(stored.folder());
        QTRY_VERIFY(!current().streams().first().waveform.empty());
        QCOMPARE(window_->findChildren<QWidget*>(u"video view"_s).size(), 2);
        step(1);
        dialogOf(Qt::Key_F8);
        press(Qt::Key_Up);
        QTRY_COMPARE(current().streams().last().info.offsetUs, 40'000);
        QCOMPARE(current().playhead().frame(), 10);
        press(Qt::Key_Escape);
        activate(window_.get());
        press(Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(
            QFileInfo::exists(heard) && readBytes(heard).count('\0') < QFileInfo(heard).size() - 20'000, 20'000);
    }
};

KINELENS_TEST(AnnotationWindowTest);
#include "annotation_window_test.moc"
