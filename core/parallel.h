#pragma once

#include <QThread>

#include <atomic>
#include <thread>
#include <vector>

namespace kinelens {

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
    for (qsizetype helper = 1; helper < std::min<qsizetype>(count, QThread::idealThreadCount()); ++helper)
        helpers.emplace_back(drain);
    drain();
}

} // namespace kinelens
