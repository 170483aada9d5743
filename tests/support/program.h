#pragma once

#include "tests/support/synthetic_project.h"
#include "tests/support/test_support.h"

#include <QProcess>

namespace kinelens::testing {

struct ProgramOutcome {
    int code;
    QString output;
    QString messages;

    QJsonValue json() const { return QJsonValue::fromJson(output.toUtf8()); }

    static ProgramOutcome of(QProcess& process) {
        process.waitForFinished(-1);
        const bool ended = process.exitStatus() == QProcess::NormalExit && process.error() != QProcess::FailedToStart;
        return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }
};

/// The real program, or another, with no display.
struct Program {
    QString path = QCoreApplication::applicationDirPath() + u"/kinelens"_s;
    QMap<QString, QString> variables;
    QString folder;

    std::unique_ptr<QProcess> start(const QStringList& arguments) const {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.remove(u"DISPLAY"_s);
        environment.remove(u"WAYLAND_DISPLAY"_s);
        for (const auto& [name, value] : variables.asKeyValueRange())
            environment.insert(name, value);
        auto process = std::make_unique<QProcess>();
        process->setProcessEnvironment(environment);
        process->setWorkingDirectory(folder);
        process->start(path, arguments);
        return process;
    }

    ProgramOutcome run(const QStringList& arguments) const { return ProgramOutcome::of(*start(arguments)); }
};

inline QStringList tinyTrainCall(const QString& project, const QString& name, int epochs) {
    QStringList arguments{"train", project, "--model", "agcnnet", "--run", name, "--json"};
    for (const auto& [key, value] : tinySettings(epochs).asKeyValueRange())
        arguments << u"--set"_s << key + u'=' + value;
    return arguments;
}

} // namespace kinelens::testing
