#include "tests/support/test_support.h"
#include "tests/support/virtual_display.h"
#include "viz/scene_widget.h"

#include <QApplication>

int main(int argc, char** argv) {
    const auto failures = kinelens::attempt([&] {
        const kinelens::testing::VirtualDisplay display;
        kinelens::prepareOpenGl();
        const QApplication application(argc, argv);
        return kinelens::testing::runTests(argc, argv);
    });
    if (!failures) qCritical("%s", qPrintable(failures.error().message));
    return failures.value_or(1);
}
