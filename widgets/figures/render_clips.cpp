#include "widgets/figures/render_clips.h"

#include "actions/explain/explain.h"
#include "actions/findings/likeness.h"
#include "core/files.h"
#include "core/flow/flow_stream.h"
#include "core/video/frame_files.h"
#include "core/video/video_stream.h"
#include "importers/exporter.h"
#include "viz/offscreen_view.h"
#include "viz/skeleton/hands_view.h"
#include "widgets/charts/legend.h"

#include <QApplication>
#include <QPainter>

namespace kinelens {
namespace {

struct Pane {
    QString caption;
    StreamInfo info;
    std::optional<StreamInfo> companion;
    qint64 clipEndUs;
    std::optional<Legend> legend;
    std::unique_ptr<OffscreenView> view;
};

Pane paneOf(const Project& project, const Clip& clip, const QString& viewName, const Explanation& explanation,
            const RenderRequest& request) {
    const SceneKind& kind = viewName == handsSceneKind().name ? handsSceneKind() : sceneKinds().get(viewName);
    const StreamInfo* info = clip.stream(&kind == &handsSceneKind() ? u"skeleton"_s : kind.name);
    if (info == nullptr && kind.name == flowKindName) info = clip.stream(videoKindName);
    if (info == nullptr) fail(u"The clip %1 has no recording for the view %2."_s.arg(inQuotes(clip.id), viewName));
    Pane pane{.info = *info, .clipEndUs = clip.endUs()};
    std::shared_ptr<const Stream> stream = project.openStream(*info);
    SceneRequest wanted{.overlays = request.overlays};
    wanted.overlays.hidden = request.overlays.hidden.onClockOf(*info);
    if (kind.name == flowKindName) {
        stream = flowOf(*stream);
        wanted.overlays.flow = FlowStyle::Wheel;
    }
    if (const StreamInfo* companion = clip.stream(kind.companionKind)) {
        pane.companion = *companion;
        wanted.companion = project.openStream(*companion);
    }
    const Explanation shown = explanation.kind == info->kind ? explanation : Explanation();
    pane.view = std::make_unique<OffscreenView>(kind, stream, wanted, shown,
                                                request.size.isEmpty() ? QSize(480, 480) : request.size);
    if (!shown.parts.empty())
        pane.legend = legendOf((kind.partName + u' ' + shown.measure).trimmed(), attentionScale(shown.parts));
    return pane;
}

std::vector<Pane> panesOf(const Project& project, const Catalog& catalog, const RenderRequest& request,
                          JobContext& job) {
    const auto study =
        request.study.run.isEmpty() ? nullptr : std::make_unique<Study>(project, catalog, request.study, job);
    QStringList clips = request.clips;
    if (const RunResults::Answer* answer =
            study && request.withNearest ? study->results.answer(clips.first()) : nullptr)
        for (const QString& classId : {catalog.clip(clips.first()).label, study->results.predictedClass(*answer).id})
            if (const Clip* near = Likeness(study->results).nearestCorrect(clips.first(), classId, catalog);
                near != nullptr && !clips.contains(near->id))
                clips << near->id;
    Inspector inspector(0);
    std::vector<Pane> panes;
    for (const QString& id : std::as_const(clips)) {
        const Clip& clip = catalog.clip(id);
        if (clip.streams.isEmpty()) fail(u"The clip %1 has no recording."_s.arg(inQuotes(id)));
        QString caption = clip.label.isEmpty() ? id : id + u": "_s + catalog.className(clip.label);
        const RunResults::Answer* answer = study ? study->results.answer(id) : nullptr;
        if (answer != nullptr && study->results.predictedClass(*answer).id != clip.label)
            caption += u", taken for "_s + study->results.predictedClass(*answer).name;
        const bool canExplain =
            study && (study->results.record().parts.isEmpty() || study->results.record().parameters > 0);
        const Explanation explanation =
            canExplain ? inspector.inspect(project, study->run, clip, job, contrastOf(*study)).layers.value(0)
                       : Explanation();
        const QString usual = explanation.kind.isEmpty() ? clip.streams.first().kind : explanation.kind;
        for (const QString& view : request.views.isEmpty() ? QStringList{usual} : request.views)
            panes.emplace_back(paneOf(project, clip, view, explanation, request)).caption = caption;
    }
    return panes;
}

/// `timeUs` is on the first clip's clock. Its sides are even, as a film's must be.
QImage pictureAt(std::vector<Pane>& panes, qint64 timeUs, JobContext& job) {
    const QSize size = panes.front().view->size();
    const QFontMetrics metrics(QApplication::font());
    const int line = metrics.height() + 4, count = static_cast<int>(panes.size());
    QImage image((size.width() * count + 1) / 2 * 2, (size.height() + 2 * line + 1) / 2 * 2, QImage::Format_RGB32);
    image.fill(QApplication::palette().color(QPalette::Base));
    QPainter painter(&image);
    for (int left = 0; Pane& pane : panes) {
        const qint64 ownUs =
            qRound64(static_cast<double>(timeUs) * (static_cast<double>(pane.clipEndUs) /
                                                    static_cast<double>(std::max<qint64>(1, panes.front().clipEndUs))));
        painter.drawImage(left, line,
                          pane.view->at(pane.info.toStreamTime(ownUs),
                                        pane.companion.value_or(StreamInfo()).toStreamTime(ownUs), job));
        painter.setPen(QApplication::palette().color(QPalette::Text));
        painter.drawText(QRect(left, 0, size.width(), line), Qt::AlignCenter,
                         metrics.elidedText(pane.caption, Qt::ElideLeft, size.width() - 8));
        if (pane.legend && pane.view->showsWeights())
            paintLegend(painter, QRectF(left + 6, size.height() + line, size.width() - 12, line),
                        QApplication::palette(), *pane.legend);
        left += size.width();
    }
    return image;
}

} // namespace

QStringList viewNames() {
    return sceneKinds().names() << handsSceneKind().name;
}

void renderClips(const Project& project, const Catalog& catalog, const RenderRequest& request, JobContext& job) {
    const QString suffix = QFileInfo(request.path).suffix().toLower();
    if (suffix != u"png" && suffix != u"mp4") refuse(u"A view goes into a .png or an .mp4 file."_s);
    for (const QString& view : request.views)
        if (!viewNames().contains(view))
            refuse(u"There is no view %1. Choose from: %2."_s.arg(inQuotes(view), viewNames().join(u", ")));
    std::vector<Pane> panes = panesOf(project, catalog, request, job);
    const Pane& first = panes.front();
    if (suffix == u"png") {
        const std::vector<std::int64_t>& times = first.view->stream().frameTimes();
        const qsizetype frame = checkedFrame(first.view->stream(), request.frame.value_or(std::ssize(times) / 2));
        writeImage(request.path, pictureAt(panes, first.info.toClipTime(times[frame]), job));
        return;
    }
    // A clip that is over in a blink is slowed down to two seconds.
    constexpr double rate = 30;
    const qsizetype frames =
        first.clipEndUs < 500'000 ? 60 : qRound64(rate * static_cast<double>(first.clipEndUs) / 1e6);
    writeFile(request.path, loadCodecs().encode(frames, rate, [&](qsizetype frame) {
        job.stopIfCancelled();
        job.report({.stage = u"Rendering"_s, .done = frame, .total = frames});
        return pictureAt(panes, (2 * frame + 1) * first.clipEndUs / (2 * frames), job);
    }));
}

} // namespace kinelens
