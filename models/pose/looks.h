#pragma once

// Where to look for somebody new.

#include "core/skeleton/sighting.h"

#include <QImage>

#include <span>

namespace kinelens {

/// While somebody is in view. Otherwise each frame gets a look.
inline constexpr int framesBetweenLooks = 4;

/// The detector sees only faces that are upright and not small, so it takes turns at the whole picture, turned
/// copies, and closer parts.
std::vector<Patch> looksAt(QSizeF picture);

/// Around what has moved most, away from those who are known, if that could be somebody who shows no face.
std::optional<Patch> movingBodyIn(const QImage& picture, const QImage& before, std::span<const Sighting> known);

} // namespace kinelens
