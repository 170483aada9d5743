#include "core/events/stored_events.h"
#include "core/files.h"
#include "importers/annotations/formats.h"
#include "importers/events/decoding.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/choose_layout.h"
#include "plugins/adapters.h"
#include "plugins/include/kinelens/plugin.h"

namespace kinelens {
namespace {

class ReadFile final : public plugin::File {
public:
    explicit ReadFile(QString path) : path_(std::move(path)) {}

    QString path() const override { return path_; }
    QString text() const override {
        return QString::fromUtf8(readText(path_)).replace(u"\r\n"_s, u"\n"_s).replace(u'\r', u'\n');
    }
    void note(const QString& text) override { notes << text; }

    template <typename Wanted>
    Wanted readBy(const PluginFile& reader) {
        plugin::Content content = reader.as<plugin::Importer>().read(*this);
        if (!std::holds_alternative<Wanted>(content))
            fail(u"The plugin %1 gave other content than it declares."_s.arg(reader.name()));
        return std::get<Wanted>(std::move(content));
    }

    QStringList notes;

private:
    QString path_;
};

Capture captureOf(const PluginFile& reader, const QString& path) {
    ReadFile file(path);
    const auto read = file.readBy<plugin::Skeletons>(reader);
    const qsizetype width = read.joints.size() * read.people * read.coordinates;
    const qsizetype frames = width > 0 ? std::ssize(read.values) / width : 0;
    const auto isJoint = [&](int joint) { return joint >= 0 && joint < read.joints.size(); };
    if (width <= 0 || (read.coordinates != 2 && read.coordinates != 3) || frames * width != std::ssize(read.values) ||
        (!read.seconds.empty() && std::ssize(read.seconds) != frames) ||
        !std::ranges::all_of(read.bones | std::views::join, isJoint) ||
        (!read.up.isEmpty() && !upAxes().contains(read.up)))
        fail(u"The plugin %1 gave skeletons whose values, joints, bones, times or axis do not fit together."_s.arg(
            reader.name()));
    Capture capture{.seconds = read.seconds,
                    .up = read.up,
                    .metresPerUnit = read.metresPerUnit,
                    .floorIsLevel = read.floorIsLevel,
                    .notes = file.notes};
    capture.allocate(layoutWithJoints(read.joints, read.bones), frames, read.people, read.coordinates);
    for (const float* value = read.values.data(); QVector3D& point : capture.skeletons.points) {
        const QVector3D given(value[0], value[1], read.coordinates == 3 ? value[2] : 0);
        if (isPresent(given)) point = given;
        value += read.coordinates;
    }
    return capture;
}

void recordWith(const PluginFile& reader, const QString& path, EventRecorder& recorder) {
    ReadFile file(path);
    const auto read = file.readBy<plugin::Events>(reader);
    recorder.describe({read.width, read.height});
    for (const QString& note : std::as_const(file.notes))
        recorder.note(note);
    for (Events block; const auto& some : read.events | std::views::chunk(4096)) {
        block.clear();
        for (const plugin::Event& event : some)
            block.push_back({event.microseconds, event.x, event.y, static_cast<std::uint8_t>(event.on)});
        recorder.add(block);
    }
}

Annotations annotationsOf(const PluginFile& reader, const QString& path) {
    ReadFile file(path);
    Annotations annotations;
    for (const plugin::Labels& labels : file.readBy<QList<plugin::Labels>>(reader)) {
        AnnotatedClip& clip =
            annotations.clip(labels.clip.isEmpty() ? QFileInfo(path).completeBaseName() : labels.clip);
        if (!labels.label.isEmpty()) clip.label = labels.label;
        for (const plugin::Interval& interval : labels.intervals)
            clip.intervals << Interval{.tier = interval.tier.isEmpty() ? usualTier : interval.tier,
                                       .label = interval.label,
                                       .beginUs = microsecondsOf(interval.beginSeconds),
                                       .endUs = microsecondsOf(interval.endSeconds),
                                       .person = interval.person,
                                       .note = interval.note};
    }
    annotations.notes = file.notes;
    return annotations;
}

} // namespace

void addImporter(const PluginFile& plugin) {
    const QString content = contentOf(plugin);
    const QStringList suffixes = plugin.declaration()[u"suffixes"].toVariant().toStringList();
    if (suffixes.isEmpty()) fail(u"Its declaration has no suffixes."_s);
    // One that does not load claims its files by name, so that the user learns why they cannot be read.
    const auto score = [&plugin, suffixes](const FileProbe& probe) {
        if (!suffixes.contains(probe.suffix, Qt::CaseInsensitive)) return Match::None;
        return matchBy(true,
                       attempt([&] { return plugin.as<plugin::Importer>().recognises(probe.bytes); }).value_or(false));
    };
    if (content == annotationsKindName) {
        importers().add(annotationImporter(plugin.name(), plugin.title(), score,
                                           [&plugin](const QString& path) { return annotationsOf(plugin, path); }));
        return;
    }
    const auto list = [&plugin, content](const QString& path, const ReadOptions&) {
        const auto read = [&plugin, content, path](const ReadOptions& options, const ReadContext& context) {
            if (content == skeletonKindName) return toRecording(captureOf(plugin, path), options);
            return recordEvents([&](EventRecorder& recorder) { recordWith(plugin, path, recorder); }, options, context);
        };
        return QList<Member>{{.read = read}};
    };
    importers().add({.name = plugin.name(), .title = plugin.title(), .kind = content, .score = score, .list = list});
}

} // namespace kinelens
