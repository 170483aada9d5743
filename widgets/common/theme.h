#pragma once

#include <QColor>

namespace kinelens {

void applyTheme(bool dark);
bool themeIsDark();

QColor rightColour();
QColor wrongColour();

} // namespace kinelens
