#include "tests/support/test_support.h"

#include "core/files.h"

#include <QFileInfo>

#include <clocale>

namespace kinelens::testing {

QMap<QString, TestFactory>& testClasses() {
    static QMap<QString, TestFactory> classes;
    return classes;
}

int runTests(int argc, char** argv) {
    std::setlocale(LC_NUMERIC, "C");
    // The tests, and the programs that they start, keep out of the user's own settings and data.
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.filePath(u"config"_s).toUtf8());
    qputenv("XDG_DATA_HOME", home.filePath(u"data"_s).toUtf8());
    qunsetenv("KINELENS_PLUGIN_PATH");
    qputenv("CUDA_VISIBLE_DEVICES", "-1"); // many compare runs bit for bit
    qputenv("KINELENS_AUTHOR", "tester");
    if (!qEnvironmentVariableIsSet("RC_PARAMS")) qputenv("RC_PARAMS", "seed=1 max_success=200");
    QCoreApplication::setOrganizationName(u"kinelens"_s);

    if (argc > 1 && testClasses().contains(QString(argv[1])))
        return QTest::qExec(testClasses()[QString(argv[1])]().get(), argc - 1, argv + 1);
    int failures = 0;
    for (const TestFactory& make : std::as_const(testClasses()))
        failures += QTest::qExec(make().get(), argc, argv);
    return failures;
}

QString realData(const QString& path, const char* variable) {
    QString full = qEnvironmentVariable(variable) + u'/' + path;
    if (qEnvironmentVariableIsSet(variable) && QFileInfo::exists(full)) return full;
    const QByteArray message = u"%1 does not hold %2"_s.arg(variable, path).toUtf8();
    if (qEnvironmentVariableIsSet("CI"))
        QTest::qFail(message.constData(), __FILE__, __LINE__);
    else
        QTest::qSkip(message.constData(), __FILE__, __LINE__);
    return {};
}

QString put(const QString& path, const QByteArray& contents) {
    makeFolder(QFileInfo(path).path());
    writeFile(path, contents);
    return path;
}

} // namespace kinelens::testing
