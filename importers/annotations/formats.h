#pragma once

#include "importers/annotations/annotations.h"
#include "importers/importer.h"

namespace kinelens {

Importer elanImporter();
Importer borisProjectImporter();
Importer borisTableImporter();
Importer cvatImporter();
Importer labelStudioImporter();
Importer activityNetImporter();
Importer thumosImporter();
Importer charadesImporter();
Importer utkinectLabelsImporter();
Importer sheetImporter();

Importer annotationImporter(const QString& name, const QString& title,
                            const std::function<Match(const FileProbe&)>& score,
                            const std::function<Annotations(const QString& path)>& read);

/// A CSV or .xlsx sheet of labels or intervals, as people save them.
Annotations readSheet(const QString& path);

/// What a format has a place for, beside an interval's class and span.
struct Holds {
    bool clipLabels = false;
    bool clipRemarks = false;
    bool tiers = false;
    bool persons = false;
    bool notes = false;
    bool fields = false;
    bool points = false;
    bool texts = false;   ///< Of intervals that have no class.
    bool overlaps = true; ///< Within a tier.
    qint64 finestUs = 1;  ///< 0 for whole frames.
};

struct AnnotationWriter {
    QString name;
    QString title; ///< As in "Annotations ...".
    QString suffix;
    bool fileForEachClip = false;
    Holds holds;
    std::function<void(std::span<const AnnotatedClip> clips, const QString& path)> write;
};

AnnotationWriter elanWriter();
AnnotationWriter borisWriter();
AnnotationWriter cvatWriter();
AnnotationWriter labelStudioWriter();
AnnotationWriter activityNetWriter();
AnnotationWriter sheetWriter();
AnnotationWriter workbookWriter();

/// Those that people's tools can read back.
Registry<AnnotationWriter>& annotationWriters();

/// A tier that ELAN needed for intervals that overlap is named after their own, with this and a number.
inline constexpr auto overflowSign = " ~"_L1;
inline constexpr auto elanLabelProperty = "kinelens:label"_L1;

} // namespace kinelens
