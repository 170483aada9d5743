// Label Studio's exports, whole or JSON-MIN, its requests and its predictions. Frames count from 1, with both ends.

#include "core/files.h"
#include "importers/annotations/formats.h"

#include <QJsonArray>
#include <QUrl>

namespace kinelens {
namespace {

QString firstOf(const QJsonValue& names) {
    return (names.isArray() ? names[0] : names).toString();
}

/// An upload's name starts with eight random digits, and a local file's is in a query.
QString mediaIn(const QJsonObject& data) {
    static const QRegularExpression upload(uR"(\A.*/upload/\d+/[0-9a-f]{8}-|\A.*[?&]d=|\?.*)"_s);
    for (const QLatin1StringView key : {"video"_L1, "video_url"_L1, "videoUrl"_L1, "url"_L1, "audio"_L1, "file"_L1})
        if (data[key].isString()) return QUrl::fromPercentEncoding(data[key].toString().remove(upload).toUtf8());
    return {};
}

QList<FrameSpan> framesIn(const QJsonValue& value) {
    QList<FrameSpan> spans;
    for (const QJsonValue range : value[u"ranges"].toArray())
        spans << FrameSpan{range[u"start"].toInt() - 1, range[u"end"].toInt()};
    // A box goes on from a key frame that is enabled to the next, or to the end.
    bool goesOn = false;
    for (const QJsonValue key : value[u"sequence"].toArray()) {
        const qint64 frame = key[u"frame"].toInt();
        if (!std::exchange(goesOn, key[u"enabled"].toBool())) spans << FrameSpan{frame - 1};
        spans.last().end = goesOn ? std::max<qint64>(frame, value[u"framesCount"].toInt()) : frame;
    }
    return spans;
}

class Reader {
public:
    Annotations annotations;

    explicit Reader(const QString& path) : fallback_(QFileInfo(path).completeBaseName()) {
        annotations.namesTiers = false;
    }

    void addTask(const QJsonObject& task) {
        const QJsonObject data =
            (task.contains(u"task") && task[u"task"].isObject() ? task[u"task"][u"data"] : task[u"data"]).toObject();
        const QString name = mediaIn(data.isEmpty() ? task : data);
        AnnotatedClip& clip = annotations.clip(name.isEmpty() ? fallback_ : name);
        // Its frames are at the rate that the project was set up with, whatever the video's.
        static const QRegularExpression rate(uR"re(framerate="([\d.]+)")re"_s,
                                             QRegularExpression::CaseInsensitiveOption);
        rate_ = rate.match(task[u"project"][u"label_config"].toString()).captured(1).toDouble();

        QJsonArray made = task[u"annotations"].toArray();
        if (task[u"annotation"].isObject()) made << task[u"annotation"];
        for (qsizetype index = 0; index < made.size(); ++index)
            if (!made.at(index)[u"was_cancelled"].toBool())
                addResults(clip, made.at(index),
                           {.tier = made.size() > 1 ? u"annotation %1"_s.arg(index + 1) : QString()});
        for (const QJsonValue prediction : task.contains(u"result") ? QJsonArray{task} : task[u"predictions"].toArray())
            addResults(clip, prediction,
                       {.model = prediction[u"model_version"].toString(u"Label Studio"_s), .isProposal = true});
        if (data.isEmpty() && !task.contains(u"result")) addFlattened(clip, task);
    }

    void finish() {
        if (!disputed_.isEmpty())
            annotations.notes << u"These have several choices, of which the first is their label: %1."_s.arg(
                someOf(disputed_));
    }

private:
    void addChoice(AnnotatedClip& clip, const QJsonValue& choices) {
        if (clip.label.isEmpty()) clip.label = firstOf(choices);
        if (choices.toArray().size() > 1 || clip.label != firstOf(choices)) disputed_ << clip.name;
    }

    void addValue(AnnotatedClip& clip, const QJsonValue& value, Interval interval) {
        interval.label = firstOf(value[u"timelinelabels"].isArray() ? value[u"timelinelabels"] : value[u"labels"]);
        const double rate = value[u"duration"].toDouble() > 0
                                ? value[u"framesCount"].toDouble() / value[u"duration"].toDouble()
                                : rate_;
        for (const FrameSpan span : framesIn(value)) {
            Interval& added = clip.intervals.emplaceBack(interval);
            if (rate > 0) {
                added.beginUs = microsecondsOf(static_cast<double>(span.begin) / rate);
                added.endUs = microsecondsOf(static_cast<double>(span.end) / rate);
            } else {
                added.awaitedFrames = span;
            }
        }
        if (value[u"start"].isDouble() && !interval.label.isEmpty()) {
            interval.beginUs = microsecondsOf(value[u"start"].toDouble());
            interval.endUs = microsecondsOf(value[u"end"].toDouble(qQNaN()));
            clip.intervals << interval;
        } else if (value[u"choices"].isArray() && !value[u"start"].isDouble() && framesIn(value).isEmpty() &&
                   !interval.isProposal) {
            addChoice(clip, value[u"choices"]);
        }
    }

    void addResults(AnnotatedClip& clip, const QJsonValue& made, Interval like) {
        for (const QJsonValue result : made[u"result"].toArray()) {
            like.score = result[u"score"].isDouble() ? std::optional(result[u"score"].toDouble()) : std::nullopt;
            like.note = firstOf(result[u"meta"][u"text"]);
            addValue(clip, result[u"value"], like);
        }
    }

    /// JSON-MIN has each control's values under its own name.
    void addFlattened(AnnotatedClip& clip, const QJsonObject& task) {
        static const QRegularExpression choice(u"\\A(choices?|label|class|action|category)\\z"_s,
                                               QRegularExpression::CaseInsensitiveOption);
        for (const QString& key : task.keys()) {
            for (const QJsonValue value : task[key].toArray())
                if (value.isObject()) addValue(clip, value, {});
            if (task[key][u"choices"].isArray()) addChoice(clip, task[key][u"choices"]);
            if (task[key].isString() && key.contains(choice)) addChoice(clip, task[key]);
        }
    }

    QString fallback_;
    double rate_ = 0;
    QStringList disputed_;
};

Annotations readLabelStudio(const QString& path) {
    const QJsonValue json = readJson(path);
    Reader reader(path);
    for (const QJsonValue task : json.isArray() ? json.toArray() : QJsonArray{json})
        reader.addTask(task.toObject());
    reader.finish();
    return reader.annotations;
}

Match scoreLabelStudio(const FileProbe& probe) {
    static const QRegularExpression key(
        uR"re("(from_name|annotation_id|lead_time|completed_by|timelinelabels)"\s*:|"annotations"\s*:\s*\[\s*\],\s*"data")re"_s);
    return matchByContent(true, probe.suffix == u"json" && probe.head.contains(key));
}

void writeLabelStudio(std::span<const AnnotatedClip> clips, const QString& path) {
    const auto resultOf = [](const QString& control, const QString& type, const QJsonObject& value) {
        return QJsonObject{
            {u"from_name"_s, control}, {u"to_name"_s, u"video"_s}, {u"type"_s, type}, {u"value"_s, value}};
    };
    QJsonArray tasks;
    for (const AnnotatedClip& clip : clips) {
        QJsonArray results;
        if (!clip.label.isEmpty())
            results << resultOf(u"choice"_s, u"choices"_s, {{u"choices"_s, QJsonArray{clip.label}}});
        for (const Interval& interval : clip.intervals) {
            const FrameSpan span = interval.awaitedFrames.value_or(FrameSpan());
            const QJsonObject range{{u"start"_s, span.begin + 1}, {u"end"_s, std::max(span.begin + 1, span.end)}};
            QJsonObject result =
                resultOf(u"videoLabels"_s, u"timelinelabels"_s,
                         {{u"ranges"_s, QJsonArray{range}}, {u"timelinelabels"_s, QJsonArray{wordingOf(interval)}}});
            if (!interval.note.isEmpty()) result[u"meta"] = QJsonObject{{u"text"_s, QJsonArray{interval.note}}};
            results << result;
        }
        const QString video =
            QString::fromLatin1(QUrl::toPercentEncoding(clip.media.isEmpty() ? clip.name : clip.media, "/"));
        tasks << QJsonObject{
            {u"data"_s, QJsonObject{{u"video"_s, video}, {u"fps"_s, clip.framesPerSecond}}},
            {u"annotations"_s, results.isEmpty() ? results : QJsonArray{QJsonObject{{u"result"_s, results}}}}};
    }
    writeFile(path, QJsonDocument(tasks).toJson());
}

} // namespace

Importer labelStudioImporter() {
    return annotationImporter(u"label-studio"_s, u"Label Studio (.json)"_s, scoreLabelStudio, readLabelStudio);
}

AnnotationWriter labelStudioWriter() {
    return {.name = u"label-studio"_s,
            .title = u"for Label Studio"_s,
            .suffix = u"json"_s,
            .holds = {.clipLabels = true, .notes = true, .finestUs = 0},
            .write = writeLabelStudio};
}

} // namespace kinelens
