// Prints the seconds that reading the NTU files of a folder into memory takes: on one thread, then on all.

#include "core/parallel.h"
#include "importers/importer.h"

#include <QDir>
#include <QElapsedTimer>

#include <print>

using namespace kinelens;

int main(int argc, char** argv) {
    const auto done = attempt([&] {
        const QFileInfoList files = QDir(argc > 1 ? argv[1] : ".").entryInfoList(QDir::Files);
        const Importer& ntu = importers().get(u"ntu"_s);
        const auto read = [&](qsizetype index) { ntu.list(files[index].filePath(), {}).first().read({}, {}); };
        QElapsedTimer timer;
        timer.start();
        for (qsizetype index = 0; index < files.size(); ++index)
            read(index);
        const auto alone = static_cast<double>(timer.restart());
        parallelFor(files.size(), read);
        std::println("{} {}", alone / 1000, static_cast<double>(timer.elapsed()) / 1000);
    });
    if (!done) qCritical("%s", qPrintable(done.error().message));
    return done ? 0 : 1;
}
