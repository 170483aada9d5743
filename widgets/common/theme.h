#pragma once

#include <QColor>

class QWidget;

namespace kinelens {

void applyTheme(bool dark);
bool themeIsDark();
/// Fusion outlines a check box in a darker shade of the window, which does not show in the dark theme.
void outlineCheckBoxes(QWidget* widget);

QColor rightColour();
QColor wrongColour();

} // namespace kinelens
