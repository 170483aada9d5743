#pragma once

#include "core/streams/explanation.h"
#include "core/streams/mask.h"

namespace kinelens {

/// A joint, a cell of the picture or a tenth of the time, with what an explanation gives it.
struct Portion {
    QString name;
    Hidden hidden; ///< On the clip's clock.
    float weight = 0;
};

/// Those at which the model looked. An event graph has none but those of time.
QList<Portion> portionsOf(const Explanation& explanation, const StreamInfo& stream,
                          std::span<const std::int64_t> frameTimes, bool ofTime);

} // namespace kinelens
