#include "importers/exporter.h"

#include "core/events/stored_events.h"
#include "core/files.h"
#include "core/flow/flow_stream.h"
#include "core/video/video_stream.h"
#include "importers/events/event_writers.h"
#include "importers/skeleton/writers.h"
#include "importers/video/writers.h"

namespace kinelens {

Registry<Exporter>& exporters(const QString& kind) {
    const auto whole = [](QByteArray (*contents)(const Stream&, const WriteOptions&)) {
        return [contents](const Stream& stream, const WriteOptions& options, const QString& path) {
            writeFile(path, contents(stream, options));
        };
    };
    static std::map<QString, Registry<Exporter>> all{
        {skeletonKindName,
         {u"format to write skeletons in"_s,
          {{u"npy"_s, whole(skeletonNpy)},
           {u"csv"_s, whole(skeletonCsv)},
           {u"pkl"_s, whole(skeletonPickle)},
           {u"png"_s, whole(skeletonPicture)}}}},
        {videoKindName,
         {u"format to write video in"_s,
          {{u"png"_s, writeVideoPicture},
           {u"jpg"_s, writeVideoPicture},
           {u"npy"_s, writeVideoNpy},
           {u"mp4"_s, writeVideoMp4}}}},
        {flowKindName,
         {u"format to write flow in"_s,
          {{u"flo"_s, writeFlowFlo}, {u"png"_s, writeFlowPicture}, {u"npy"_s, writeFlowNpy}}}},
        {eventsKindName,
         {u"format to write events in"_s,
          {{u"npy"_s, writeEventNpy},
           {u"csv"_s, writeEventCsv},
           {u"h5"_s, writeEventHdf5},
           {u"hdf5"_s, writeEventHdf5},
           {u"aedat4"_s, writeAedat4},
           {u"png"_s, writeEventPicture}}}}};
    if (!all.contains(kind)) refuse(u"It holds %1, which cannot be written in another format."_s.arg(kind));
    return all.at(kind);
}

QString usualSuffixOf(const QString& kind) {
    if (kind == videoKindName) return u"mp4"_s;
    return kind == eventsKindName ? u"h5"_s : u"npy"_s;
}

qsizetype checkedFrame(const Stream& stream, qsizetype frame) {
    const qsizetype frames = std::ssize(stream.frameTimes());
    if (frame < 0 || frame >= frames)
        refuse(u"There is no frame %1: they go from 0 to %2."_s.arg(frame).arg(frames - 1));
    return frame;
}

} // namespace kinelens
