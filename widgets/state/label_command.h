#pragma once

#include "actions/label.h"
#include "widgets/state/open_project.h"

#include <QUndoCommand>

namespace kinelens {

/// Labels clips, undoably. The window shows a change only once it is on the disk.
class LabelCommand : public QUndoCommand {
public:
    /// `shown` hears of the first clip after each undo, so that the user can see what changed.
    LabelCommand(OpenProject& project, QStringList clips, QString className, std::function<void(const QString&)> shown);

    void redo() override;
    void undo() override;

private:
    struct Written {
        QList<LabelChange> labels;
        ActionClass used;
    };

    /// Runs `write(project, predictionShown)` on the Store lane.
    void store(const std::function<Written(const Project&, bool)>& write);

    OpenProject& project_;
    QStringList clips_;
    QString className_;
    std::function<void(const QString&)> shown_;
    /// Used on the Store lane alone, whose order makes an undo follow its redo.
    std::shared_ptr<QList<LabelChange>> before_ = std::make_shared<QList<LabelChange>>();
};

} // namespace kinelens
