#include "importers/importer.h"

#include "core/files.h"
#include "importers/skeleton/ntu.h"
#include "importers/skeleton/nucla.h"

#include <QFileInfo>

namespace kinelens {

Registry<Importer>& importers() {
    static Registry<Importer> all(u"importer"_s, {ntuImporter(), nuclaImporter()});
    return all;
}

const Importer* recognise(const QString& path) {
    constexpr qint64 headBytes = 2048;
    const FileProbe probe{.suffix = QFileInfo(path).suffix().toLower(),
                          .head = QString::fromUtf8(toUtf8(readBytes(path, headBytes)))};
    const Importer* best = nullptr;
    Match bestMatch = Match::None;
    for (const Importer& importer : importers())
        if (const Match match = importer.score(probe); match > bestMatch) {
            best = &importer;
            bestMatch = match;
        }
    return best;
}

QString whyUnrecognised(const QString& path) {
    if (QFileInfo(path).size() == 0) return u"The file is empty."_s;
    return u"It is in none of the formats that Kinelens reads: %1."_s.arg(readableFormats());
}

QString readableFormats() {
    QStringList titles;
    for (const Importer& importer : importers())
        titles << importer.title;
    return titles.join(u", ");
}

} // namespace kinelens
