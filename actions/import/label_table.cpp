#include "actions/import/label_table.h"

#include "actions/annotations/clip_names.h"
#include "importers/annotations/formats.h"

namespace kinelens {
namespace {

Annotations readNamedFile(const QString& path) {
    const auto contents = attempt([&] {
        const Importer* importer = recognise(path);
        return importer != nullptr && importer->annotate ? importer->annotate(path) : readSheet(path);
    });
    if (!contents) refuse(path + u": "_s + contents.error().message);
    return *contents;
}

/// Returns the recordings that it does not name.
QStringList applyLabels(const Annotations& annotations, const ClipNames& names, QList<FoundFile>& files) {
    QSet<qsizetype> named;
    QList<QStringList> matches = names.findAll(annotations.names());
    for (const AnnotatedClip& annotated : annotations.clips) {
        const QStringList places = matches.takeFirst();
        for (const QString& place : places) {
            FoundFile& file = files[place.section(u'\n', 1).toLongLong()];
            named << &file - files.data();
            // Several are one clip's streams, or else are ambiguous, which the import will say.
            if (annotated.label.isEmpty() || places.size() > 1) continue;
            file.className = annotated.label;
            file.classFromDataset = file.classFromDataset && file.dataset->classNames.contains(file.className);
            file.attributes.insert(annotated.attributes);
        }
    }
    QStringList unnamed;
    for (qsizetype index = 0; index < files.size(); ++index)
        if (!named.contains(index)) unnamed << files[index].relativePath;
    return unnamed;
}

} // namespace

void readAnnotations(FoundFiles& found, const ImportRequest& request, JobContext& job) {
    const QString named = request.labels.isEmpty() ? QString() : QDir(request.labels).absolutePath();
    for (const FoundFile& file : std::as_const(found.sheets)) {
        job.stopIfCancelled();
        if (!file.importer->annotate || file.path == named) continue;
        if (auto contents = attempt([&] { return file.importer->annotate(file.path); }))
            found.annotations << AnnotationFile{file.path, std::move(*contents), request.options.framesPerSecond};
        else if (file.importer->name == u"sheet" && !request.paths.contains(file.path) && !found.files.isEmpty())
            found.notes << u"%1 was not read as a sheet of labels. %2"_s.arg(file.path, contents.error().message);
        else
            found.problems << FileMessage{file.path, contents.error().message};
    }
    if (!named.isEmpty())
        found.annotations << AnnotationFile{named, readNamedFile(request.labels), request.options.framesPerSecond,
                                            true};
    found.otherFiles.removeAll(named);
    if (found.annotations.isEmpty()) return;

    // The clips have no ids yet, so they go by their places in the list.
    ClipNames names;
    for (qsizetype index = 0; index < found.files.size(); ++index)
        names.add(u"\n%1"_s.arg(index), {found.files[index].path, found.files[index].name});
    for (const AnnotationFile& file : std::as_const(found.annotations)) {
        const QStringList unnamed = applyLabels(file.contents, names, found.files);
        if (file.path != named || unnamed.isEmpty()) continue;
        if (unnamed.size() == found.files.size())
            refuse(u"%1 lists none of the recordings. One of them is %2."_s.arg(request.labels, unnamed.first()));
        found.notes << u"The sheet of labels does not list %1: %2."_s.arg(counted(unnamed.size(), u"recording"_s),
                                                                          someOf(unnamed));
    }
}

} // namespace kinelens
