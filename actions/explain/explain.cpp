#include "actions/explain/explain.h"

#include "core/skeleton/recorded_skeletons.h"
#include "importers/containers/nd_array.h"
#include "importers/containers/zip_archive.h"

namespace kinelens {
namespace {

Shape shapeOfParts(const Explanation& layer, const StreamInfo& stream) {
    const std::int64_t count = std::ssize(layer.parts), width = layer.partsAsPicture.width(),
                       height = layer.partsAsPicture.height();
    if (!layer.partsAsPicture.isEmpty()) return {count / (width * height), height, width};
    if (layer.kind != skeletonKindName) return {count};
    const std::int64_t joints = layoutOf(stream.details).jointCount();
    return {count / joints, joints};
}

void addArrays(QMap<QString, QByteArray>& files, const Project& project, const Clip& clip,
               const Inspection& inspection) {
    for (const Explanation& layer : inspection.layers) {
        const StreamInfo& stream = *clip.stream(layer.kind);
        const auto add = [&](const QString& name, const Array& array) {
            if (!array.bytes().empty())
                files[u"%1/%2/%3.npy"_s.arg(QString(clip.id).replace(u".."_s, u"_"_s), layer.title, name)] =
                    toNpy(array);
        };
        const std::vector<std::int64_t> times = project.openStream(stream)->frameTimes();
        std::vector<std::int64_t> spans;
        for (const auto [begin, end] : layer.partSpans)
            spans.insert(spans.end(), {begin, end});
        add(u"times_us"_s, {{std::ssize(times)}, times});
        add(u"frames"_s, {{std::ssize(layer.frames)}, layer.frames});
        add(u"parts"_s, {shapeOfParts(layer, stream), layer.parts});
        add(u"spans_us"_s, {{std::ssize(layer.partSpans), 2}, spans});
        add(u"channels"_s, {{std::ssize(layer.channels)}, layer.channels});
        add(u"graph"_s, {{layer.graph.names.size(), layer.graph.names.size()}, layer.graph.weights});
    }
}

} // namespace

Contrast contrastOf(const Study& study) {
    const StudyRequest& request = study.request;
    if (request.forClass.isEmpty() && !request.againstClass.isEmpty())
        refuse(u"Name the class that the evidence is for."_s);
    const auto idOf = [&](const QString& name) { return name.isEmpty() ? name : study.classNamed(name).id; };
    if (!request.forClass.isEmpty() && idOf(request.forClass) == idOf(request.againstClass))
        refuse(u"Name two different classes."_s);
    return {idOf(request.forClass), idOf(request.againstClass)};
}

QList<Portion> portionsIn(const Inspection& inspection, const Project& project, const Clip& clip, bool ofTime) {
    if (inspection.layers.isEmpty()) return {};
    const StreamInfo& stream = *clip.stream(inspection.layers.first().kind);
    return portionsOf(inspection.layers.first(), stream, project.openStream(stream)->frameTimes(), ofTime);
}

QList<ExplainedClip> explainClips(const Study& study, const QList<const Clip*>& clips, const Mask& mask,
                                  const QString& path) {
    if (!path.isEmpty() && !path.endsWith(u".npz", Qt::CaseInsensitive))
        refuse(u"Explanations go into an .npz file, not %1."_s.arg(path));
    if (clips.isEmpty()) refuse(u"There is no clip to explain."_s);
    const Contrast contrast = contrastOf(study);
    Inspector inspector(0);
    QMap<QString, QByteArray> files;
    QList<ExplainedClip> all;
    for (const Clip* clip : clips) {
        study.job.report({.stage = u"Explaining"_s, .done = all.size(), .total = clips.size()});
        Clip whole = *clip;
        whole.piece.reset(); // a piece is explained on its own clock
        const auto inspection =
            attempt([&] { return inspector.inspect(study.project, study.run, whole, study.job, contrast); });
        study.job.stopIfCancelled();
        if (!inspection) fail(u"The clip %1: %2"_s.arg(inQuotes(clip->id), inspection.error().message));
        if (inspection->layers.isEmpty())
            fail(u"The run has no network, and no attention came with its scores, or %1 has no recording."_s.arg(
                inQuotes(clip->id)));
        ExplainedClip& explained =
            all.emplaceBack(ExplainedClip{.clip = clip->id,
                                          .guesses = inspection->guesses,
                                          .measure = inspection->layers.first().measure,
                                          .parts = portionsIn(*inspection, study.project, whole, false),
                                          .times = portionsIn(*inspection, study.project, whole, true)});
        for (QList<Portion>* portions : {&explained.parts, &explained.times})
            std::ranges::stable_sort(*portions, std::greater(), &Portion::weight);
        if (std::ranges::any_of(mask.items, [&](const Hidden& hidden) { return hidden.span.begin >= clip->endUs(); }))
            study.job.note(u"The clip %1 ends before a span that was to be hidden."_s.arg(inQuotes(clip->id)));
        if (!mask.isEmpty())
            explained.guessesWithout = inspector.guessWithout(study.project, study.run, whole, mask, study.job);
        if (!path.isEmpty()) addArrays(files, study.project, whole, *inspection);
    }
    if (!path.isEmpty()) writeZip(path, files);
    return all;
}

} // namespace kinelens
