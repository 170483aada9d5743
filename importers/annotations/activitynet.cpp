// ActivityNet's layout: videos under "database" or at the top, or a detector's segments under "results".

#include "core/files.h"
#include "importers/annotations/formats.h"

#include <QJsonArray>

namespace kinelens {
namespace {

/// THUMOS's copies write their times as strings.
qint64 timeOf(const QJsonValue& value) {
    return microsecondsOf(value.isString() ? secondsIn(value.toString()).value_or(qQNaN()) : value.toDouble(qQNaN()));
}

Annotations readActivityNet(const QString& path) {
    const QJsonObject json = readJsonObject(path);
    const bool arePredictions = json[u"results"].isObject();
    const QJsonObject videos = json[arePredictions ? u"results" : u"database"].toObject(json);
    Annotations annotations;
    annotations.namesTiers = false;
    for (const auto& [name, entry] : videos.asKeyValueRange()) {
        const QJsonValue video = entry;
        if (!video.isObject() && !video.isArray()) continue;
        AnnotatedClip& clip = annotations.clip(name.toString());
        if (const QString subset = video[u"subset"].toString(); !subset.isEmpty())
            clip.attributes[u"subset"_s] = subset;
        for (const QJsonValue segment : (arePredictions ? video : video[u"annotations"]).toArray()) {
            Interval& interval = clip.intervals.emplaceBack(Interval{.label = segment[u"label"].toVariant().toString(),
                                                                     .beginUs = timeOf(segment[u"segment"][0]),
                                                                     .endUs = timeOf(segment[u"segment"][1])});
            if (!arePredictions) continue;
            interval.model = QFileInfo(path).completeBaseName();
            interval.isProposal = true;
            if (segment[u"score"].isDouble()) interval.score = segment[u"score"].toDouble();
        }
    }
    return annotations;
}

Match scoreActivityNet(const FileProbe& probe) {
    static const QRegularExpression key(
        uR"re("segment"\s*:\s*\[|\A\s*\{\s*"(database|taxonomy)"\s*:|"version"\s*:\s*"VERSION 1\.)re"_s);
    return matchByContent(true, probe.suffix == u"json" && probe.head.contains(key));
}

void writeActivityNet(std::span<const AnnotatedClip> clips, const QString& path) {
    const auto seconds = [](qint64 timeUs) { return static_cast<double>(timeUs) / 1e6; };
    QJsonObject database;
    for (const AnnotatedClip& clip : clips) {
        QJsonArray segments;
        for (const Interval& interval : clip.intervals)
            segments << QJsonObject{{u"label"_s, wordingOf(interval)},
                                    {u"segment"_s, QJsonArray{seconds(interval.beginUs), seconds(interval.endUs)}}};
        const QString subset =
            clip.attributes
                .value(u"subset"_s, clip.part.value_or(Part::Train) == Part::Train ? u"training"_s : u"validation"_s)
                .toString();
        database[clip.name] =
            QJsonObject{{u"duration"_s, seconds(clip.durationUs)}, {u"subset"_s, subset}, {u"annotations"_s, segments}};
    }
    writeJson(path, {{u"version"_s, u"VERSION 1.3"_s}, {u"taxonomy"_s, QJsonArray()}, {u"database"_s, database}});
}

} // namespace

Importer activityNetImporter() {
    return annotationImporter(u"activitynet"_s, u"ActivityNet (.json)"_s, scoreActivityNet, readActivityNet);
}

AnnotationWriter activityNetWriter() {
    return {.name = u"activitynet"_s,
            .title = u"in ActivityNet's layout"_s,
            .suffix = u"json"_s,
            .holds = {.points = true},
            .write = writeActivityNet};
}

} // namespace kinelens
