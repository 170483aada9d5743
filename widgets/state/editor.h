#pragma once

#include "actions/label.h"
#include "widgets/state/current_clip.h"

namespace kinelens {

/// Every edit in the window goes through here, and can be undone. The window shows it only once it is on the disk.
class Editor : public QObject {
    Q_OBJECT

public:
    using Plan = std::function<Changes(const Project&)>;

    Editor(OpenProject& project, CurrentClip& current) : project_(project), current_(current) {}

    OpenProject& project() const { return project_; }
    CurrentClip& current() const { return current_; }

    /// The plan runs on the Store lane, after all earlier ones, so that keys can come faster than the disk. The title
    /// follows "Undo".
    void perform(const QString& title, const Plan& plan);
    /// Lets what a job has done be undone.
    void adopt(const QString& title, const Changes& undoing);
    void undo() { travel(&Steps::undo, &Steps::redo); }
    void redo() { travel(&Steps::redo, &Steps::undo); }

Q_SIGNALS:
    void performed(const kinelens::Changes& changes);
    /// After an undo or a redo, so that the user can be shown what changed.
    void travelled(const kinelens::Change& change);
    /// Either is empty if there is no such step.
    void stepsChanged(const QString& undo, const QString& redo);

private:
    struct Step {
        QString title;
        Changes changes;
    };

    /// Used on the Store lane alone.
    struct Steps {
        QList<Step> undo;
        QList<Step> redo;
    };

    /// `write` returns what would undo it.
    void store(bool isNew, const std::function<Changes(const Project&, Steps&, bool predictionShown)>& write);
    void travel(QList<Step> Steps::* from, QList<Step> Steps::* to);

    OpenProject& project_;
    CurrentClip& current_;
    std::shared_ptr<Steps> steps_ = std::make_shared<Steps>();
};

} // namespace kinelens
