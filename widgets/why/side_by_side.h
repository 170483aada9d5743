#pragma once

#include "widgets/state/current_clip.h"

namespace kinelens {

/// Puts views beside the current clip's, as it changes.
class SideBySide : public QObject {
public:
    enum class With : quint8 { NearestCorrect, ComparedRun, Nothing };

    SideBySide(OpenProject& project, CurrentClip& current);

    void show(With with);

private:
    struct Worker;

    void update();

    OpenProject& project_;
    CurrentClip& current_;
    QString clip_;
    With with_ = With::Nothing;
    std::shared_ptr<Worker> worker_;
    std::shared_ptr<Job> job_;
    int ticket_ = 0;
};

} // namespace kinelens
