#pragma once

#include "core/result.h"
#include "core/text.h"

#include <QTemporaryDir>
#include <QTest>

namespace kinelens::testing {

using TestFactory = std::function<std::unique_ptr<QObject>()>;

/// One executable holds many test classes, since linking each alone would double the build.
QMap<QString, TestFactory>& testClasses();

/// Runs the class named by the first argument, or all.
int runTests(int argc, char** argv);

/// A path in the real data, or empty after marking the test as skipped or, under CI, as failed.
QString realData(const QString& path, const char* variable = "KINELENS_TEST_DATA");

/// The message that the work fails with, or empty if it does not.
template <typename Work>
QString errorOf(const Work& work) {
    const auto result = attempt(work);
    return result ? QString() : result.error().message;
}

/// Writes the file, with its folders, and returns its path.
QString put(const QString& path, const QByteArray& contents);

} // namespace kinelens::testing

#define KINELENS_TEST(Class)                                                                                           \
    [[maybe_unused]] static const bool registered##Class =                                                             \
        (kinelens::testing::testClasses().insert(QStringLiteral(#Class), [] { return std::make_unique<Class>(); }),    \
         true)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString actualText = (text); /* NOLINT(performance-unnecessary-copy-initialization) */                   \
        QVERIFY2(actualText.contains(QString(part)), qPrintable(actualText));                                          \
    } while (false)
