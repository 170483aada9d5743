#include "app/cli/command_line.h"
#include "app/cli/console.h"
#include "app/window/run_window.h"
#include "plugins/plugins.h"

#include <QApplication>

#include <clocale>

using namespace kinelens;

namespace {

bool hasDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
#else
    return true;
#endif
}

ExitCode run(int argc, char** argv) {
    // LibTorch's idle threads would otherwise spin for 200 ms, on the cores that prepare the next batch.
    if (!qEnvironmentVariableIsSet("KMP_BLOCKTIME")) qputenv("KMP_BLOCKTIME", "200us");
    QCoreApplication::setOrganizationName(u"kinelens"_s);
    QCoreApplication::setApplicationName(u"kinelens"_s);
    int qtArgumentCount = 1; // ours are not for Qt to read
    {
        // Plugins add to what can be typed, and that decides which kind of application the work needs.
        const QCoreApplication application(qtArgumentCount, argv);
        std::setlocale(LC_NUMERIC, "C");
        registerPlugins();
    }
    const auto request = parseCommandLine(argc, argv, hasDisplay());
    if (const auto* code = std::get_if<ExitCode>(&request)) return *code;

    if (const auto* call = std::get_if<RunCommand>(&request)) {
        if (call->draws) qputenv("QT_QPA_PLATFORM", "offscreen");
        const std::unique_ptr<QCoreApplication> application =
            call->draws ? std::make_unique<QApplication>(qtArgumentCount, argv)
                        : std::make_unique<QCoreApplication>(qtArgumentCount, argv);
        std::setlocale(LC_NUMERIC, "C");
        return call->command(call->arguments);
    }
    if (!hasDisplay())
        fail(u"There is no display for the window. The commands work without one: see kinelens --help."_s);
    const auto& wanted = std::get<OpenWindow>(request);
    return runWindow(argv, wanted.paths, wanted.demoFolder) == 0 ? ExitCode::Done : ExitCode::Failed;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return static_cast<int>(run(argc, argv));
    } catch (const std::exception& error) {
        printMessage(u"kinelens: "_s + error.what());
        return static_cast<int>(dynamic_cast<const UsageError*>(&error) != nullptr ? ExitCode::WrongCall
                                                                                   : ExitCode::Failed);
    }
}
