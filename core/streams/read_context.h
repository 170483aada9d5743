#pragma once

#include "core/streams/stream.h"

#include <QDir>

namespace kinelens {

/// What the reader of a recording needs of it. It matters only to kinds that can outgrow memory.
struct ReadContext {
    QString scratchFolder = QDir::tempPath();
    bool factsOnly = false; ///< The details, and no arrays.
    TimeRange cut;          ///< From the recording's start.
    qint64 mostRows = std::numeric_limits<qint64>::max();
    std::function<void(qint64 more)> onRows; ///< It may throw, to cancel.
};

} // namespace kinelens
