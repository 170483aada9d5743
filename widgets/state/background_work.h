#pragma once

#include "actions/import/import.h"
#include "actions/train/train_request.h"
#include "widgets/state/open_project.h"

namespace kinelens {

/// Starts the long jobs, and shows what they made.
class BackgroundWork : public QObject {
    Q_OBJECT

public:
    explicit BackgroundWork(OpenProject& project) : project_(project) {}

    void startImport(const ImportRequest& request);
    /// When it finishes the run comes into view, compared with the one that was there.
    void startTraining(const TrainRequest& request);

    /// The runs that wait or train here.
    const QStringList& busyRuns() const { return busyRuns_; }

Q_SIGNALS:
    void imported(const kinelens::ImportResult& result);
    void trained(const QString& run);
    void busyRunsChanged();

private:
    OpenProject& project_;
    QStringList busyRuns_;
};

} // namespace kinelens
