#pragma once

#include <QStringList>

namespace kinelens {

/// Makes the QApplication and the window, opens the demo or the paths if there are any, and runs until it is closed.
int runWindow(char** argv, const QStringList& paths, const QString& demoFolder);

} // namespace kinelens
