#include "core/files.h"
#include "tests/support/window_driver.h"
#include "widgets/annotate/tier_view.h"
#include "widgets/charts/accuracy_chart.h"
#include "widgets/charts/confusion_matrix.h"
#include "widgets/panels/stream_view.h"

#include <QProcess>
#include <QTableView>

#include <cstdio>

using namespace kinelens;
using namespace kinelens::testing;

/// Times the real window on BENCH_PROJECT. The whole loop needs a finished run, and changes labels and adds runs there.
class WindowBench : public QObject {
    Q_OBJECT

    std::unique_ptr<MainWindow> window_;

    OpenProject& project() const { return window_->workbench()->project(); }
    CurrentClip& current() const { return window_->workbench()->current(); }

    static void row(const QString& work, double value, const char* unit = "s") {
        std::puts(qPrintable(u"window: "_s + work.leftJustified(50) + u"%1 %2"_s.arg(value, 7, 'f', 3).arg(unit)));
    }

    /// Not waitUntil(), which sleeps 10 ms at a time.
    static double timed(const std::function<void()>& act, const std::function<bool()>& isDone) {
        QElapsedTimer timer;
        timer.start();
        act();
        while (!isDone())
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        return static_cast<double>(timer.nsecsElapsed()) / 1e9;
    }

    bool hasAttention() const { return !current().explanation().parts.empty(); }

    void playAndClick(const QString& when) const {
        auto* chart = child<AccuracyChart>(window_.get());
        row(u"click a bar until its attention shows, "_s + when,
            timed([&] { click(chart, chart->rowArea(1).center()); }, [&] { return hasAttention(); }));
        row(u"next clip with its attention, "_s + when,
            timed([] { press(Qt::Key_PageDown); }, [&] { return hasAttention(); }));
        const QString before = current().clip()->label;
        const Qt::Key other = before == project().catalog().classes().first().id ? Qt::Key_2 : Qt::Key_1;
        row(u"relabel, "_s + when, timed([&] { press(other); }, [&] { return current().clip()->label != before; }));
        press(Qt::Key_Z, Qt::ControlModifier);
        watchPlayback(when);
    }

    void watchPlayback(const QString& when) const {
        constexpr int seconds = 5;
        int frames = 0;
        qint64 longestGapNs = 0;
        QElapsedTimer sinceTick;
        QTimer ticks;
        connect(&current().playhead(), &Playhead::moved, &ticks, [&] { ++frames; });
        connect(&ticks, &QTimer::timeout, [&] {
            if (sinceTick.isValid()) longestGapNs = std::max(longestGapNs, sinceTick.nsecsElapsed());
            sinceTick.start();
        });
        ticks.start(2);
        QEventLoop loop;
        QTimer::singleShot(1000 * seconds, &loop, &QEventLoop::quit);
        loop.exec();
        row(u"playback, "_s + when, static_cast<double>(frames) / seconds, "frames/s");
        row(u"longest stall, drawing included, "_s + when, static_cast<double>(longestGapNs) / 1e9);
    }

    void trainThenCancel(const QString& preset, const std::function<void()>& meanwhile) const {
        window_->workbench()->work().startTraining(
            {.run = u"window "_s + preset, .model = u"aagcn"_s, .preset = preset});
        const auto job = project().jobs().unfinished().first();
        waitUntil("it trains", [&] { return job->status().progress.stage == u"Training"; });
        meanwhile();
        row(u"cancel training at the preset "_s + preset,
            timed([&] { job->cancel(); }, [&] { return job->status().isOver(); }));
    }

    void openProject() {
        const auto open = [&] {
            window_ = std::make_unique<MainWindow>();
            window_->open({qEnvironmentVariable("BENCH_PROJECT")});
            window_->show();
        };
        row(u"open the project and its first clip"_s, timed(open, [&] { return !current().streams().isEmpty(); }));
        activate(window_.get());
    }

    static void printMostMemory() {
        const QByteArray status = readBytes(u"/proc/self/status"_s);
        row(u"the most memory"_s,
            status.mid(status.indexOf("VmHWM:") + 6).simplified().split(' ').first().toDouble() / 1024, "MB");
    }

    /// The program itself, until the screen is no longer empty.
    static void timeTheStart() {
        QProcess program;
        const auto start = [&] { program.start(QCoreApplication::applicationDirPath() + u"/kinelens"_s); };
        QTimer wakes;
        wakes.start(10);
        row(u"start, until the window is drawn"_s, timed(start, [] {
                return QGuiApplication::primaryScreen()->grabWindow(0, 680, 200, 1, 1).toImage().pixelColor(0, 0) !=
                       Qt::black;
            }));
        program.kill();
        program.waitForFinished();
    }

    /// With nothing playing, so that little is drawn.
    void watchStalls(const QString& when, const std::function<bool()>& isOver) const {
        current().playhead().setPlaying(false);
        QTest::qWait(100);
        qint64 longestNs = 0;
        QElapsedTimer sinceTick;
        QTimer ticks;
        connect(&ticks, &QTimer::timeout, [&] {
            if (sinceTick.isValid()) longestNs = std::max(longestNs, sinceTick.nsecsElapsed());
            sinceTick.start();
        });
        ticks.start(2);
        timed([] {}, isOver);
        row(u"the longest stall, "_s + when, static_cast<double>(longestNs) / 1e9);
    }

private Q_SLOTS:
    /// The project has many clips and some runs. BENCH_MORE is a folder of further clips.
    void browseMany() {
        timeTheStart();
        openProject();
        waitUntil("the network is loaded", [&] { return hasAttention(); });
        const auto shown = [](const QString& work, const std::function<void()>& act) {
            const auto actAndDraw = [&] {
                act();
                QCoreApplication::processEvents();
            };
            row(work, timed(actAndDraw, [] { return true; }));
        };
        auto* table = child<QTableView>(window_.get(), "clips");
        for (const int column : {0, 1, 3})
            shown(u"sort by "_s + table->model()->headerData(column, Qt::Horizontal).toString(),
                  [&] { table->sortByColumn(column, Qt::DescendingOrder); });
        for (const QString& query : {u"subject in (2,4) and correct = no"_s, u"phone"_s, QString()}) {
            child<QLineEdit>(window_.get(), "filter")->setText(query);
            shown(u"filter by "_s + inQuotes(query),
                  [&] { QTest::keyClick(child(window_.get(), "filter"), Qt::Key_Return); });
        }
        auto* matrix = child<ConfusionMatrix>(window_.get());
        const Evaluation& evaluation = project().run()->evaluation;
        shown(u"click a cell"_s, [&] { click(matrix, matrix->cellArea(1, evaluation.mostConfusedWith(1)).center()); });
        playAndClick(u"idle"_s);
        printMostMemory();

        const qsizetype before = project().catalog().clips().size();
        window_->workbench()->work().startImport({.paths = {qEnvironmentVariable("BENCH_MORE")}});
        watchStalls(u"importing"_s, [&] {
            return project().catalog().clips().size() > before && project().jobs().unfinished().isEmpty();
        });
        window_->workbench()->work().startTraining({.run = newUuid(), .model = u"agcnnet"_s});
        const QDeadlineTimer deadline(std::chrono::seconds(15));
        watchStalls(u"training"_s, [&] { return deadline.hasExpired(); });
        window_.reset();
    }

    /// The project's first clip is a long event recording.
    void scrubEvents() {
        openProject();
        const auto& view = dynamic_cast<const StreamView&>(*child(window_.get(), "events view")->parentWidget());
        const auto shows = [&] { return !view.isLoading(); };
        waitUntil("the first span shows", shows);
        Playhead& playhead = current().playhead();
        for (const Qt::Key overlay : {Qt::Key_unknown, Qt::Key_D, Qt::Key_G}) {
            if (overlay != Qt::Key_unknown) press(overlay, Qt::ControlModifier);
            waitUntil("it shows", shows);
            constexpr int jumps = 20;
            double seconds = 0;
            for (int jump = 1; jump <= jumps; ++jump)
                seconds += timed([&] { playhead.seek(playhead.durationUs() * (7 * jump % 23) / 23); }, shows);
            const QString with = overlay == Qt::Key_D ? u", with filters"_s : u", with its graph"_s;
            row(u"jump until the events are there"_s + (overlay == Qt::Key_unknown ? QString() : with),
                seconds / jumps);
            if (overlay != Qt::Key_unknown) press(overlay, Qt::ControlModifier);
        }
        playhead.setPlaying(true);
        watchPlayback(u"events"_s);
        printMostMemory();
        window_.reset();
    }

    /// The project's first clip is a long video.
    void stepThroughVideo() {
        openProject();
        const auto& view = dynamic_cast<const StreamView&>(*child(window_.get(), "video view")->parentWidget());
        const auto shows = [&] { return !view.isLoading(); };
        Playhead& playhead = current().playhead();
        double seconds = 0;
        constexpr int jumps = 10, steps = 500;
        for (int jump = 1; jump <= jumps; ++jump)
            seconds += timed([&] { playhead.seek(playhead.durationUs() * (7 * jump % 23) / 23); }, shows);
        row(u"jump until the frame is there"_s, seconds / jumps);
        playhead.seek(playhead.durationUs() / 2);
        waitUntil("the frame and the activity are there",
                  [&] { return shows() && !current().streams().first().activity.empty(); });
        for (const Qt::Key key : {Qt::Key_Left, Qt::Key_Right}) {
            std::vector<double> waits;
            for (int step = 0; step < steps; ++step) { // as a key that is held down repeats
                waits.push_back(timed([&] { press(key); }, shows));
                QTest::qWait(std::max(1, qRound(33 - 1000 * waits.back())));
            }
            std::ranges::sort(waits);
            const QString way = key == Qt::Key_Left ? u"back"_s : u"forward"_s;
            row(u"a step %1, the median"_s.arg(way), waits[steps / 2]);
            row(u"a step %1, the longest of %2"_s.arg(way).arg(steps), waits.back());
        }
        const auto flowCaption = [&] {
            return dynamic_cast<const StreamView&>(*child(window_.get(), "flow view")->parentWidget()).caption();
        };
        row(u"show flow, until its preview is there"_s,
            timed([] { press(Qt::Key_L, Qt::ControlModifier); }, [&] { return !flowCaption().isEmpty(); }));
        row(u"then until TV-L1 is there"_s, timed([] {}, [&] { return flowCaption().startsWith(u"TV-L1"); }));
        playhead.setPlaying(true);
        watchPlayback(u"video and flow"_s);
        window_.reset();
    }

    /// The project's first clip has many intervals.
    void panAndZoomTiers() {
        openProject();
        press(Qt::Key_2, Qt::ControlModifier);
        auto* view = child<TierView>(window_.get());
        waitUntil("the activity is there", [&] { return !current().streams().first().activity.empty(); });
        const auto measure = [&](const QString& work, const std::function<void(int)>& act) {
            constexpr int frames = 200;
            double total = 0, longest = 0;
            for (int frame = 0; frame < frames; ++frame) {
                const double seconds = timed(
                    [&] {
                        act(frame);
                        QCoreApplication::processEvents();
                        QGuiApplication::sync();
                    },
                    [] { return true; });
                total += seconds;
                longest = std::max(longest, seconds);
            }
            row(work, frames / total, "frames/s");
            row(u"  its slowest frame"_s, longest);
        };
        const qint64 middleUs = current().playhead().durationUs() / 2;
        measure(
            u"zoom from %1 to single frames and back"_s.arg(counted(current().clip()->intervals.size(), u"interval"_s)),
            [&](int frame) { view->zoom(frame < 100 ? 1.1 : 1 / 1.1, middleUs); });
        view->zoom(1e-9, 0);
        view->zoom(1.5, 0);
        measure(u"pan, with two thirds of them in view"_s, [&](int) { view->pan(2); });
        const qsizetype before = current().clip()->intervals.size();
        press(Qt::Key_I);
        row(u"end an interval, until it shows"_s,
            timed([] { press(Qt::Key_O); }, [&] { return current().clip()->intervals.size() > before; }));
        window_.reset();
    }

    void wholeLoop() {
        openProject();
        waitUntil("the network is loaded", [&] { return hasAttention(); });
        playAndClick(u"idle"_s);
        trainThenCancel(u"quick"_s, [&] { playAndClick(u"training"_s); });
        current().playhead().setPlaying(false);
        trainThenCancel(u"paper"_s, [] { QTest::qWait(12'000); });
        window_.reset();
    }
};

KINELENS_TEST(WindowBench);
#include "window_bench.moc"
