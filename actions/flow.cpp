#include "actions/flow.h"

#include "actions/import/find_files.h"
#include "core/files.h"
#include "core/flow/flow_files.h"
#include "core/flow/flow_pictures.h"
#include "core/flow/video_flow.h"
#include "core/parallel.h"
#include "core/video/frame_files.h"
#include "core/video/video_stream.h"

namespace kinelens {
namespace {

FlowResult writePair(const FlowRequest& request) {
    const QFileInfo output(request.output);
    const QString suffix = output.suffix().toLower();
    if (suffix != u"flo" && suffix != u"png") refuse(u"The flow of two pictures goes in a .flo or a .png file."_s);
    if (!request.format.isEmpty() || request.bound > 0 || request.shortSide > 0)
        refuse(u"A format, a bound and a size are for the flow of a video."_s);
    for (const QString& input : request.inputs)
        if (output.exists() && output == QFileInfo(input)) refuse(u"That would write over a picture that is read."_s);
    const QImage first = readImage(request.inputs[0], QImage::Format_Grayscale8);
    const QImage second = readImage(request.inputs[1], QImage::Format_Grayscale8);
    const auto sizeOf = [](const QImage& image) { return u"%1x%2"_s.arg(image.width()).arg(image.height()); };
    if (first.size() != second.size())
        fail(u"The pictures differ in size: %1 and %2."_s.arg(sizeOf(first), sizeOf(second)));
    checkFlowSize(first.size());
    const FlowField flow = Tvl1(threadCount()).between(viewOf(first), viewOf(second));
    if (suffix == u"flo")
        writeFlo(request.output, flow);
    else
        writeImage(request.output, colourWheel(flow, usualReach(flow)));
    return {.pairs = 1, .size = first.size(), .meanLength = flow.meanLength()};
}

/// An earlier, longer result would leave frames behind, which would be read as this one's.
void clearFolder(const QDir& folder, bool overwrite) {
    const QStringList earlier = folder.entryList({u"flow_[xy]_[0-9]*.jpg"_s, u"flow_[0-9]*.flo"_s}, QDir::Files);
    if (!earlier.isEmpty() && !overwrite)
        refuse(u"%1 has flow in it already. Choose another folder, or allow overwriting."_s.arg(folder.path()));
    for (const QString& name : earlier)
        QFile::remove(folder.filePath(name));
    makeFolder(folder.path());
}

std::shared_ptr<const VideoStream> onlyVideoAt(const QString& path, JobContext& job) {
    QList<FoundFile> files = findFiles({.paths = {path}}, job).files;
    files.removeIf([](const FoundFile& file) { return file.importer->kind != videoKindName; });
    if (files.size() != 1)
        refuse(u"%1 holds %2. Give one, or two pictures."_s.arg(path, counted(files.size(), u"video"_s)));
    const auto recording =
        attempt([&] { return files.first().read({.onRows = [&](qint64) { job.stopIfCancelled(); }}); });
    if (!recording) fail(path + u": "_s + recording.error().message);
    if (recording->details[u"frames"].toInteger() < 2) fail(u"%1 has only one frame."_s.arg(path));
    return openStream(*recording)->shareAs<VideoStream>();
}

FlowResult writeVideo(const FlowRequest& request, JobContext& job) {
    const QString format = request.format.isEmpty() ? flowFormats().first() : request.format;
    if (!flowFormats().contains(format))
        refuse(u"There is no format %1. Choose from: %2."_s.arg(inQuotes(format), flowFormats().join(u", ")));
    if (QStringList{u"flo"_s, u"png"_s}.contains(QFileInfo(request.output).suffix().toLower()))
        refuse(u"One file holds the flow between two pictures. Give two, or a folder for a video's."_s);
    const auto video = onlyVideoAt(request.inputs.first(), job);
    FlowResult result{.pairs = std::ssize(video->frameTimes()) - 1, .size = video->shape()};
    if (request.shortSide > 0) result.size.scale(request.shortSide, request.shortSide, Qt::KeepAspectRatioByExpanding);
    VideoFlow solver(video->openFrames(), result.size);
    const QDir folder(request.output);
    clearFolder(folder, request.overwrite);

    std::vector<qsizetype> frames(result.pairs + 1);
    std::ranges::iota(frames, 0);
    std::mutex mutex;
    qsizetype done = 0;
    solver.forEachPair(frames, [&](qsizetype pair, const FlowField& flow) {
        job.stopIfCancelled();
        const auto path = [&](const QString& name) { return folder.filePath(name.arg(pair, 5, 10, u'0')); };
        if (format == u"flo")
            writeFlo(path(u"flow_%1.flo"_s), flow);
        else
            writeDenseflow(path(u"flow_x_%1.jpg"_s), path(u"flow_y_%1.jpg"_s), flow,
                           request.bound > 0 ? static_cast<float>(request.bound) : usualFlowBound);
        const double length = flow.meanLength();
        const std::scoped_lock lock(mutex);
        result.meanLength += length / static_cast<double>(result.pairs);
        job.report({.stage = u"Computing flow"_s, .done = ++done, .total = result.pairs});
    });
    return result;
}

} // namespace

QStringList flowFormats() {
    return {u"denseflow"_s, u"flo"_s};
}

FlowResult writeFlow(const FlowRequest& request, JobContext& job) {
    if (request.inputs.isEmpty() || request.inputs.size() > 2) refuse(u"Give two pictures, or one video."_s);
    return request.inputs.size() == 2 ? writePair(request) : writeVideo(request, job);
}

} // namespace kinelens
