#include "tests/support/test_support.h"

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return kinelens::testing::runTests(argc, argv);
}
