#include "app/window/run_window.h"

#include "app/window/main_window.h"
#include "viz/scene_widget.h"

#include <QApplication>

#include <clocale>

namespace kinelens {

int runWindow(char** argv, const QStringList& paths, const QString& demoFolder) {
    prepareOpenGl();
    int qtArgumentCount = 1; // ours are not for Qt to read
    const QApplication application(qtArgumentCount, argv);
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setDesktopFileName(QApplication::applicationName());

    MainWindow window;
    if (!demoFolder.isEmpty()) window.openDemo(demoFolder);
    if (!paths.isEmpty()) window.open(paths);
    window.show();
    return QApplication::exec();
}

} // namespace kinelens
