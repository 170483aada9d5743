#pragma once

#include <QThread>

#include <atomic>
#include <thread>
#include <vector>

namespace kinelens {

/// Every core, or OMP_NUM_THREADS, which LibTorch follows too.
inline int threadCount() {
    const int asked = qEnvironmentVariableIntValue("OMP_NUM_THREADS");
    return asked > 0 ? asked : QThread::idealThreadCount();
}

/// Calls `work(index)` for each index on every core, until one throws. The threads are started here rather than taken
/// from Qt's pool so that they have the caller's priority.
template <typename Work>
void parallelFor(qsizetype count, const Work& work) {
    std::atomic<qsizetype> next = 0;
    std::atomic_flag failed;
    std::exception_ptr failure;
    const auto drain = [&] {
        try {
            for (qsizetype index = next++; index < count; index = next++)
                work(index);
        } catch (...) {
            next = count;
            if (!failed.test_and_set()) failure = std::current_exception();
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (qsizetype helper = 1; helper < std::min<qsizetype>(count, threadCount()); ++helper)
            helpers.emplace_back(drain);
        drain();
    }
    if (failure) std::rethrow_exception(failure);
}

} // namespace kinelens
