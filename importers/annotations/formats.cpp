#include "importers/annotations/formats.h"

namespace kinelens {

Importer annotationImporter(const QString& name, const QString& title,
                            const std::function<Match(const FileProbe&)>& score,
                            const std::function<Annotations(const QString& path)>& read) {
    const auto annotate = [read](const QString& path) {
        Annotations annotations = read(path);
        annotations.mendReversed();
        return annotations;
    };
    const auto describe = [annotate](const QString& path) {
        const Annotations annotations = annotate(path);
        qint64 lastUs = 0;
        for (const AnnotatedClip& clip : annotations.clips)
            for (const Interval& interval : clip.intervals)
                lastUs = std::max(lastUs, interval.endUs);
        const auto labels =
            std::ranges::count_if(annotations.clips, [](const AnnotatedClip& clip) { return !clip.label.isEmpty(); });
        return Recording{.kind = annotationsKindName,
                         .details = {{u"intervals"_s, annotations.intervalCount()},
                                     {u"recordings"_s, annotations.clips.size()},
                                     {u"labels"_s, qint64{labels}},
                                     {u"duration_us"_s, lastUs}},
                         .notes = annotations.notes};
    };
    return {.name = name,
            .title = title,
            .kind = annotationsKindName,
            .score = score,
            .list =
                [describe](const QString& path, const ReadOptions&) {
                    return QList<Member>{
                        {.read = [=](const ReadOptions&, const ReadContext&) { return describe(path); }}};
                },
            .annotate = annotate};
}

Registry<AnnotationWriter>& annotationWriters() {
    static Registry<AnnotationWriter> all(u"format"_s, {elanWriter(), borisWriter(), cvatWriter(), labelStudioWriter(),
                                                        activityNetWriter(), sheetWriter(), workbookWriter()});
    return all;
}

} // namespace kinelens
