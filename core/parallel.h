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

/// Calls `work(index)` for each index on every core. `work` must not throw. The threads are started here rather than
/// taken from Qt's pool so that they have the caller's priority.
template <typename Work>
void parallelFor(qsizetype count, const Work& work) {
    std::atomic<qsizetype> next = 0;
    const auto drain = [&] {
        for (qsizetype index = next++; index < count; index = next++)
            work(index);
    };
    std::vector<std::jthread> helpers;
    for (qsizetype helper = 1; helper < std::min<qsizetype>(count, threadCount()); ++helper)
        helpers.emplace_back(drain);
    drain();
}

} // namespace kinelens
