#pragma once

#include "actions/import/find_files.h"
#include "core/jobs/job_queue.h"
#include "widgets/state/playhead.h"

#include <QWidget>

class QLabel;

namespace kinelens {

class SceneWidget;

/// Plays a recording that is not in any project, over what was found in it.
class RecordingPreview : public QWidget {
    Q_OBJECT

public:
    RecordingPreview();

    /// Null empties it.
    void showFile(const FoundFile* file);

private:
    struct Loaded;
    void showLoaded(const Result<Loaded>& result);

    QMap<QString, SceneWidget*> views_; ///< By kind.
    QLabel* facts_;
    Playhead playhead_;
    std::shared_ptr<Job> loading_;
    int request_ = 0;
    JobQueue jobs_;
};

} // namespace kinelens
