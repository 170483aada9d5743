#pragma once

#include "core/skeleton/skeletons.h"

namespace kinelens {

/// The frames in which a depth camera reported a body under one id.
struct BodyTrack {
    QString id;
    std::vector<qsizetype> frames; ///< Rising.
    std::vector<QVector3D> points; ///< frames x joints
};

/// Turns what the camera tracked into people. It joins a track that picks up where another ended, drops furniture and
/// flickers, and puts whoever moves most first. Each repair adds a note.
Skeletons peopleFromTracks(std::vector<BodyTrack> tracks, const Layout& layout, qsizetype frames, QStringList& notes);

} // namespace kinelens
