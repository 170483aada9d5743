#pragma once

#include "core/base/error.h"

#include <QString>

namespace kinelens {

struct Progress {
    QString stage; ///< Such as "Training". Time left is judged within one stage.
    qint64 done = 0;
    qint64 total = 0;
    QString detail;
};

/// An action's line to whoever started it. This base class hears nothing and never cancels.
class JobContext {
public:
    virtual ~JobContext() = default;
    virtual void report(const Progress& /*progress*/) {}
    /// Something that the user should read, though the work goes on.
    virtual void note(const QString& /*text*/) {}
    virtual bool cancelRequested() const { return false; }

    void stopIfCancelled() const {
        if (cancelRequested()) throw Cancelled();
    }
};

} // namespace kinelens
