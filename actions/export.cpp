#include "actions/export.h"

#include "actions/annotations/export_annotations.h"
#include "actions/export_data_set.h"
#include "actions/train/interval_samples.h"
#include "core/pieces.h"
#include "core/query/clip_fields.h"
#include "core/skeleton/recorded_skeletons.h"
#include "core/store/clip_store.h"
#include "core/video/video_stream.h"
#include "importers/annotations/formats.h"

#include <QDir>

namespace kinelens {
namespace {

const ExportFormat& formatOf(const ExportRequest& request) {
    if (!request.format.isEmpty()) return exportFormats().get(request.format);
    const QString suffix = QFileInfo(request.path).suffix().toLower();
    QStringList fitting;
    for (const ExportFormat& format : exportFormats())
        if (!suffix.isEmpty() && format.suffix == suffix) fitting << format.name;
    if (fitting.contains(u"sheet")) fitting = {u"sheet"_s};
    if (fitting.size() > 1) refuse(u"Name the format: %1."_s.arg(fitting.join(u" or ")));
    return exportFormats().get(fitting.value(0, u"npy"_s));
}

void checkPlace(const ExportRequest& request, bool oneFile) {
    const QFileInfo place(request.path);
    if (request.path.isEmpty()) refuse(oneFile ? u"Name a file to write."_s : u"Name a folder to write in."_s);
    if (place.exists() && place.isDir() == oneFile)
        refuse((oneFile ? u"%1 is a folder, and this format is one file."_s
                        : u"%1 is a file, and this format needs a folder."_s)
                   .arg(request.path));
    if (place.exists() && !request.overwrite && (oneFile || !QDir(request.path).isEmpty()))
        refuse(u"%1 is there already. Choose another name, or allow overwriting."_s.arg(request.path));
}

/// The tier at which a data set's clips are cut, as in training. Empty if none is cut.
QString tierOf(const QList<const Clip*>& clips, const ExportRequest& request) {
    const auto hasPieces = [](const Clip* clip) { return !labelledPieces(*clip).isEmpty(); };
    if (request.whole || std::ranges::none_of(clips, hasPieces)) return {};
    Recipe recipe{.samples = intervalSamplesName, .tier = request.tier};
    chooseSamples(recipe, clips);
    return recipe.tier;
}

QStringList lossesOfCutting(const QList<const Clip*>& clips, const ExportRequest& request) {
    const QString tier = tierOf(clips, request);
    qsizetype others = 0, labels = 0;
    for (const Clip* clip : tier.isEmpty() ? QList<const Clip*>() : clips) {
        const qsizetype pieces = labelledPieces(*clip, tier).size();
        others += labelledPieces(*clip).size() - pieces;
        labels += pieces > 0 && !clip->label.isEmpty() ? 1 : 0;
    }
    QStringList losses;
    if (others > 0)
        losses << u"It is cut at the tier %1, without the %2 on other tiers."_s.arg(inQuotes(tier),
                                                                                    counted(others, u"interval"_s));
    if (labels > 0)
        losses << u"The samples have their intervals' labels, and not those of %1."_s.arg(
            counted(labels, u"whole clip"_s));
    return losses;
}

QList<Clip> samplesOf(const Catalog& catalog, const QList<const Clip*>& clips, const ExportRequest& request) {
    const ExportFormat& format = formatOf(request);
    const QString tier = tierOf(clips, request);
    QList<Clip> samples;
    for (const Clip* clip : clips) {
        QList<Clip> pieces = tier.isEmpty() ? QList<Clip>() : labelledPieces(*clip, tier);
        if (pieces.isEmpty()) samples << *clip;
        pieces.removeIf(
            [&](const Clip& piece) { return catalog.indexOf(piece.id) >= 0; }); // it was imported as a clip too
        samples << pieces;
    }
    const bool needsLabels = format.kind.isEmpty() || format.kind == videoKindName;
    samples.removeIf([&](const Clip& clip) {
        return (needsLabels && clip.label.isEmpty()) ||
               (format.kind.isEmpty() ? clip.streams.isEmpty() : clip.stream(format.kind) == nullptr);
    });
    if (samples.isEmpty())
        refuse(u"There is no %1clip with %2 to export."_s.arg(
            needsLabels ? u"labelled " : u"",
            format.kind.isEmpty() ? u"a recording"_s : streamKinds().get(format.kind).noun));
    return samples;
}

} // namespace

void convert(Recording recording, const QString& path, const WriteOptions& options) {
    const Exporter& exporter = exporters(recording.kind).get(QFileInfo(path).suffix().toLower());
    exporter.write(*openStream(std::move(recording)), options, path);
}

Registry<ExportFormat>& exportFormats() {
    static Registry<ExportFormat> all = [] {
        Registry<ExportFormat> formats(u"format"_s, {});
        for (const AnnotationWriter& writer : annotationWriters())
            formats.add({writer.name, u"Annotations "_s + writer.title,
                         writer.fileForEachClip ? QString() : writer.suffix, false});
        formats.add({frameTableName, u"Annotations with a row for each frame"_s, u"csv"_s, false});
        formats.add({u"folders"_s, u"A data set in class folders"_s, {}, true});
        formats.add({u"hdf5"_s, u"A data set in HDF5"_s, u"h5"_s, true});
        formats.add({u"mmaction2"_s, u"Videos for MMAction2"_s, {}, true, videoKindName});
        formats.add({u"pyskl"_s, u"Skeletons for pyskl and MMAction2"_s, u"pkl"_s, true, skeletonKindName});
        formats.add({u"npy"_s, u"Skeletons as NumPy files"_s, {}, true, skeletonKindName});
        formats.add({u"csv"_s, u"Skeletons as CSV files"_s, {}, true, skeletonKindName});
        return formats;
    }();
    return all;
}

Catalog planExport(const Catalog& catalog, const ExportRequest& request) {
    const ExportFormat& format = formatOf(request);
    checkPlace(request, !format.suffix.isEmpty());
    const QList<const Clip*> clips = selectClips(catalog, request.where);
    if (format.isDataSet) return catalog.with(samplesOf(catalog, clips, request));
    // People annotate in the others, so those also get the clips that wait for it.
    const bool onlyHoldsLabels = QStringList{u"sheet"_s, u"xlsx"_s, u"activitynet"_s}.contains(format.name);
    QList<Clip> annotated;
    for (const Clip* clip : clips)
        if (!onlyHoldsLabels || !clip->label.isEmpty() || !clip->intervals.isEmpty() || !clip->note.isEmpty() ||
            !clip->fields.isEmpty())
            annotated << *clip;
    if (annotated.isEmpty()) refuse(u"There is no clip with a label or an interval to export."_s);
    return catalog.with(annotated);
}

ExportResult exportClips(const Project& project, const ExportRequest& request, JobContext& job) {
    const ExportFormat& format = formatOf(request);
    const Catalog all = loadCatalog(project), chosen = planExport(all, request);
    return {chosen.clips().size(), format.isDataSet
                                       ? lossesOfCutting(selectClips(all, request.where), request) +
                                             exportDataSet(project, chosen, format, request.path, job)
                                       : exportAnnotations(project, chosen, format.name, request.path, job)};
}

} // namespace kinelens
