#pragma once

#include <QIcon>

namespace kinelens {

/// One of resources/icons, drawn in the colour of the theme's text.
QIcon themedIcon(const QString& name);

} // namespace kinelens
