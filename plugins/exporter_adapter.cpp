#include "actions/export.h"
#include "core/files.h"
#include "core/skeleton/skeleton_stream.h"
#include "importers/annotations/formats.h"
#include "importers/events/event_selection.h"
#include "plugins/adapters.h"
#include "plugins/include/kinelens/plugin.h"

namespace kinelens {
namespace {

double inSeconds(qint64 timeUs) {
    return static_cast<double>(timeUs) / 1e6;
}

plugin::Content skeletonsOf(const Stream& stream, const WriteOptions& options) {
    const qsizetype first = checkedFrame(stream, options.frame.value_or(0));
    const RecordedSkeletons recorded =
        dynamic_cast<const SkeletonStream&>(stream).asRecorded(options.frame ? RowRange{first, first + 1} : RowRange());
    const Skeletons skeletons = recorded.trusted();
    plugin::Skeletons given{.joints = skeletons.layout->joints,
                            .bones = skeletons.layout->lines(),
                            .people = static_cast<int>(skeletons.people),
                            .coordinates = skeletons.coordinates,
                            .up = recorded.placement.up,
                            .metresPerUnit = recorded.placement.scale,
                            .floorIsLevel = recorded.placement.pitch == 0};
    for (const QVector3D point : skeletons.points)
        for (int axis = 0; axis < skeletons.coordinates; ++axis)
            given.values.push_back(point[axis]);
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
        given.seconds.push_back(inSeconds(stream.frameTimes()[first + frame]));
    return given;
}

plugin::Content eventsOf(const Stream& stream, const WriteOptions& options) {
    const EventSelection selection(stream, options);
    plugin::Events given{.width = selection.sensor().width(), .height = selection.sensor().height()};
    selection.forEachBlock([&](const Events& block) {
        for (const Event& event : block)
            given.events.push_back({event.t, event.x, event.y, event.on != 0});
    });
    return given;
}

plugin::Content labelsOf(const AnnotatedClip& clip) {
    plugin::Labels given{.clip = clip.name, .label = clip.label};
    for (const Interval& one : clip.intervals)
        given.intervals << plugin::Interval{
            wordingOf(one), inSeconds(one.beginUs), inSeconds(one.endUs), one.tier, one.person, one.note};
    return QList{given};
}

Holds holdsOf(const PluginFile& plugin) {
    const QStringList held = plugin.declaration()[u"holds"].toVariant().toStringList();
    return {.clipLabels = held.contains(u"clip_labels"),
            .tiers = held.contains(u"tiers"),
            .persons = held.contains(u"persons"),
            .notes = held.contains(u"notes"),
            .points = held.contains(u"points"),
            .texts = true,
            .finestUs = std::max<qint64>(1, plugin.declaration()[u"finest_us"].toInteger())};
}

} // namespace

void addExporter(const PluginFile& plugin) {
    const QString content = contentOf(plugin), name = plugin.name();
    const auto write = [&plugin](const plugin::Content& given, const QString& path) {
        writeFile(path, plugin.as<plugin::Exporter>().write(given));
    };
    if (exportFormats().find(name) != nullptr) fail(u"There is already a format named %1."_s.arg(inQuotes(name)));
    if (content == annotationsKindName)
        annotationWriters().add({.name = name,
                                 .title = plugin.title(),
                                 .suffix = name,
                                 .fileForEachClip = true,
                                 .holds = holdsOf(plugin),
                                 .write = [write](std::span<const AnnotatedClip> clips, const QString& path) {
                                     write(labelsOf(clips.front()), path);
                                 }});
    else
        exporters(content).add({name, [=](const Stream& stream, const WriteOptions& options, const QString& path) {
                                    write((content == skeletonKindName ? skeletonsOf : eventsOf)(stream, options),
                                          path);
                                }});
    const bool isDataSet = content != annotationsKindName;
    exportFormats().add({name, plugin.title(), {}, isDataSet, isDataSet ? content : QString()});
}

} // namespace kinelens
