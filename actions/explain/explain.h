#pragma once

#include "actions/explain/inspector.h"
#include "actions/explain/portions.h"
#include "actions/findings/study.h"

namespace kinelens {

/// The classes that the request names.
Contrast contrastOf(const Study& study);

struct ExplainedClip {
    QString clip;
    QList<Guess> guesses;
    QList<Guess> guessesWithout; ///< If something was hidden.
    QString measure;
    QList<Portion> parts; ///< The weightiest first, as are the next.
    QList<Portion> times;
};

/// With a path, it also writes every layer's arrays there as an .npz file.
QList<ExplainedClip> explainClips(const Study& study, const QList<const Clip*>& clips, const Mask& mask,
                                  const QString& path);

/// Those of an inspection's first layer.
QList<Portion> portionsIn(const Inspection& inspection, const Project& project, const Clip& clip, bool ofTime);

} // namespace kinelens
