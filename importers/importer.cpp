#include "importers/importer.h"

#include "core/files.h"
#include "core/skeleton/upright.h"
#include "importers/annotations/formats.h"
#include "importers/events/column_guess.h"
#include "importers/events/decoding.h"
#include "importers/events/formats.h"
#include "importers/skeleton/formats.h"
#include "importers/skeleton/skeleton_arrays.h"
#include "importers/video/formats.h"

#include <QFileInfo>

namespace kinelens {

void ReadOptions::check() const {
    if (!layout.isEmpty()) layoutNamed(layout);
    if (!axes.isEmpty()) checkAxes(axes);
    if (!up.isEmpty() && !upAxes().contains(up))
        refuse(u"The axis that points up is one of %1, not %2."_s.arg(upAxes().join(u", "), inQuotes(up)));
    if (framesPerSecond != 0 && !(framesPerSecond >= 0.001 && framesPerSecond <= 100'000))
        refuse(u"The rate is from 0.001 to 100,000 frames a second."_s);
    if (!(flowBound >= 0 && flowBound <= 10'000)) refuse(u"The bound of flow is from 0 to 10,000 pixels."_s);
    if (!columns.isEmpty()) EventColumns::fromText(columns);
    if (!timeUnit.isEmpty()) microsecondsIn(timeUnit);
    if (const QSize size = sizeFrom(sensor);
        !sensor.isEmpty() && (size.isEmpty() || std::max(size.width(), size.height()) > longestSensorSide))
        refuse(u"A sensor's size reads like 346x260, up to %1 a side; not %2."_s.arg(longestSensorSide)
                   .arg(inQuotes(sensor)));
    if (turnDegrees < 0 || turnDegrees > 270 || turnDegrees % 90 != 0)
        refuse(u"The turn is 0, 90, 180 or 270 degrees."_s);
}

Registry<Importer>& importers() {
    static Registry<Importer> all(
        u"importer"_s,
        {elanImporter(), borisProjectImporter(), borisTableImporter(), cvatImporter(), labelStudioImporter(),
         activityNetImporter(), thumosImporter(), charadesImporter(), utkinectLabelsImporter(), sheetImporter(),
         videoFileImporter(), imageFolderImporter(), denseflowImporter(), floImporter(), ntuImporter(), nuclaImporter(),
         utdImporter(), msrImporter(), utkinectImporter(),
         // Before the formats that claim a file by its container alone.
         aedat4Importer(), aedat3Importer(), aedat2Importer(), rawImporter(), datImporter(), eventStreamImporter(),
         nmnistImporter(), eventHdf5Importer(), eventTextImporter(), eventNpyImporter(), eventNpzImporter(),
         eventMatImporter(), intervalSheetImporter(), pysklImporter(), npyImporter(), npzImporter(), openPoseImporter(),
         alphaPoseImporter(), cocoImporter(), mediaPipeImporter(), deepLabCutCsvImporter(), deepLabCutHdf5Importer(),
         bvhImporter(), c3dImporter(), csvImporter()});
    return all;
}

const Importer* recognise(const QString& path, const ReadOptions& options) {
    const QByteArray bytes = readBytes(path, FileProbe::mostBytes);
    const QFileInfo entry(path);
    const FileProbe probe{.path = path,
                          .name = entry.fileName(),
                          .suffix = entry.suffix().toLower(),
                          .head = QString::fromUtf8(toUtf8(bytes)),
                          .bytes = bytes,
                          .asksForEvents = !options.columns.isEmpty()};
    const Importer* best = nullptr;
    Match bestMatch = Match::None;
    for (const Importer& importer : importers())
        if (const Match match = bestMatch == Match::NameAndContent ? Match::None : importer.score(probe);
            match > bestMatch) {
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
