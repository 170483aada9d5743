#pragma once

#include "actions/import/find_files.h"
#include "core/jobs/job_queue.h"
#include "viz/scene.h"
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
    void followPlayhead();

    QMap<QString, SceneWidget*> views_; ///< By kind.
    QLabel* facts_;
    Playhead playhead_;
    std::shared_ptr<Job> loading_;
    int request_ = 0;
    QString kind_;
    std::shared_ptr<const Stream> stream_;
    std::optional<SceneRequest> shown_;
    bool busy_ = false;
    JobQueue jobs_;
};

} // namespace kinelens
