#pragma once

#include <QString>

namespace kinelens {

/// The models, their inputs and their settings, from their declarations.
QString trainHelp();

/// The ready-made comparisons.
QString sweepHelp();

} // namespace kinelens
