#include "core/jobs/job_queue.h"
#include "tests/support/test_support.h"

#include <QSemaphore>

using namespace kinelens;

class JobsTest : public QObject {
    Q_OBJECT

    static void spinUntilCancelled(const JobContext& job) {
        for (;; QThread::yieldCurrentThread())
            job.stopIfCancelled();
    }

private Q_SLOTS:
    void aBusyLaneHoldsUpItselfAlone() {
        JobQueue queue;
        QStringList heard;
        const auto hear = [&](const Result<QString>& result) { heard << (result ? *result : result.error().message); };
        const auto endless = queue.start(
            Lane::Training, u"endless"_s, this, [](JobContext& job) { return spinUntilCancelled(job), u"never"_s; },
            hear);
        const auto skipped =
            queue.start(Lane::Training, u"skipped"_s, this, [](JobContext&) { return u"never"_s; }, hear);
        const auto failing =
            queue.start(Lane::Training, u"failing"_s, this, [](JobContext&) -> QString { fail(u"broken"_s); }, hear);
        queue.start(Lane::Store, {}, this, [](JobContext&) { return u"stored"_s; }, hear);
        QTRY_COMPARE(heard, QStringList{u"stored"_s});
        QCOMPARE(queue.unfinished().size(), 3);

        skipped->cancel();
        QCOMPARE(skipped->status().state, Job::State::Cancelled);
        endless->cancel();
        QTRY_COMPARE(heard, (QStringList{u"stored"_s, u"Cancelled."_s, u"Cancelled."_s, u"broken"_s}));
        QCOMPARE(failing->status().state, Job::State::Failed);
    }

    void anOwnerThatHasGoneIsNotCalled() {
        JobQueue queue;
        int calls = 0;
        auto owner = std::make_unique<QObject>();
        queue.start(Lane::Import, {}, owner.get(), [](JobContext&) {}, [&](const auto&) { calls += 10; });
        queue.start(Lane::Import, {}, this, [](JobContext&) {}, [&](const auto&) { ++calls; });
        owner.reset();
        QTRY_COMPARE(calls, 1);
    }

    void closingCancelsWorkButFinishesEdits() {
        std::atomic<int> edits = 0;
        {
            JobQueue queue;
            QSemaphore started;
            queue.start(
                Lane::Training, {}, this, [&](JobContext& job) { started.release(), spinUntilCancelled(job); },
                [](const auto&) {});
            started.acquire();
            for (int edit = 0; edit < 50; ++edit)
                queue.start(
                    Lane::Store, {}, this, [&](JobContext&) { QThread::usleep(200), ++edits; }, [](const auto&) {});
        }
        QCOMPARE(edits.load(), 50);
    }
};

KINELENS_TEST(JobsTest);
#include "jobs_test.moc"
