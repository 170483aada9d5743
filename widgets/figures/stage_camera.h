#pragma once

#include "widgets/common/commands.h"
#include "widgets/state/current_clip.h"

namespace kinelens {

/// Saves the views just as they show: as a picture, or as a film for which it steps through the clip.
class StageCamera : public QObject {
public:
    StageCamera(QWidget& stage, OpenProject& project, CurrentClip& current, const Commands& commands);

    /// From the start or, in a long clip, twenty seconds from the playhead.
    void film(const QString& path);

private:
    void takeFrame();

    QWidget& stage_;
    OpenProject& project_;
    CurrentClip& current_;
    QTimer ticks_;
    QString path_;
    QString clip_;
    QList<qint64> times_;
    QList<QByteArray> frames_; ///< Compressed, since there may be gigabytes.
};

} // namespace kinelens
