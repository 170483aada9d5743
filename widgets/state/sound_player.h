#pragma once

#include "widgets/state/current_clip.h"

namespace kinelens {

/// Plays the sound of the clip's first stream in step with the playhead, from half speed to double.
class SoundPlayer : public QObject {
public:
    SoundPlayer(OpenProject& project, CurrentClip& current, QObject* parent);

    void setMuted(bool muted) { muted_ = muted; }

private:
    class Output;

    void feed();

    OpenProject& project_;
    CurrentClip& current_;
    std::shared_ptr<Output> output_;
    QTimer ticks_;
    bool muted_ = false;
    bool busy_ = false;
};

} // namespace kinelens
