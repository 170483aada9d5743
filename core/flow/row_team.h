#pragma once

#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

namespace kinelens {

/// One of some threads that all run the same code on one picture, and share out its rows.
class RowTeam {
public:
    /// Calls `work(RowTeam&)` on each thread.
    template <typename Work>
    static void run(int threads, const Work& work) {
        Shared shared{.barrier = std::barrier(threads), .reached = std::vector<Reached>(threads)};
        const auto join = [&](int member) {
            RowTeam team(shared, member);
            work(team);
        };
        std::vector<std::jthread> helpers;
        for (int member = 1; member < threads; ++member)
            helpers.emplace_back(join, member);
        join(0);
    }

    int member() const { return member_; }

    /// Calls `work()` on one thread, while the others wait.
    template <typename Work>
    void once(const Work& work) {
        if (member_ == 0) work();
        meet();
    }

    /// Calls `work(y)` for each row, in any order.
    template <typename Work>
    void forRows(int rows, const Work& work) {
        for (int y = rows * member_ / size(); y < rows * (member_ + 1) / size(); ++y)
            work(y);
        meet();
    }

    /// As `passes` passes of `work(y)` down the rows, where a row needs no more of the pass before than the next row.
    /// Each pass follows one row behind the last, while that is in the cache, and each thread takes some passes.
    template <typename Work>
    void forRowsRepeatedly(int passes, int rows, const Work& work) {
        constexpr int rowsBetweenSignals = 8;
        const int own = passes * (member_ + 1) / size() - passes * member_ / size();
        for (int front = 0; front < rows + own; ++front) {
            if (member_ > 0) waitFor(shared_.reached[member_ - 1].rows, rowsBefore_ + std::min(front + 2, rows));
            for (int pass = std::max(0, front - rows + 1); pass < own && pass <= front; ++pass)
                work(front - pass);
            if (const int done = front - own + 1; done == rows || (done > 0 && done % rowsBetweenSignals == 0)) {
                shared_.reached[member_].rows = rowsBefore_ + done;
                shared_.reached[member_].rows.notify_one();
            }
        }
        rowsBefore_ += rows;
        meet();
    }

private:
    struct alignas(64) Reached {
        std::atomic<int> rows = 0;
    };

    struct Shared {
        std::barrier<> barrier;
        std::vector<Reached> reached;
    };

    RowTeam(Shared& shared, int member) : shared_(shared), member_(member) {}

    int size() const { return static_cast<int>(shared_.reached.size()); }

    void meet() {
        if (size() > 1) shared_.barrier.arrive_and_wait();
    }

    static void waitFor(const std::atomic<int>& rows, int least) {
        for (int seen = rows; seen < least; seen = rows)
            rows.wait(seen);
    }

    Shared& shared_;
    int member_;
    int rowsBefore_ = 0; ///< Those of earlier calls, so that the counts never start again.
};

} // namespace kinelens
