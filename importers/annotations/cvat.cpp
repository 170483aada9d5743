// "CVAT for video 1.1": a track has a shape on each of its frames, and is absent from one that is marked outside.

#include "core/files.h"
#include "importers/annotations/formats.h"
#include "importers/containers/xml.h"

#include <set>

namespace kinelens {
namespace {

void takeAttributes(const QDomElement& shape, Interval& interval) {
    for (const QDomElement& attribute : childrenOf(shape, u"attribute"_s)) {
        const QString name = attribute.attribute(u"name"_s), value = attribute.text();
        if (value.isEmpty()) continue;
        if (name == u"tier")
            interval.tier = value;
        else if (name == u"person")
            interval.person = value;
        else if (name == u"note")
            interval.note = value;
        else
            interval.fields[name] = QJsonValue::fromVariant(attributeValue(value));
    }
}

QList<Interval> intervalsOf(const QDomElement& track, qint64 step) {
    QList<Interval> intervals;
    bool inside = false;
    for (const QDomElement& shape : childrenOf(track)) {
        if (!shape.hasAttribute(u"frame"_s)) continue;
        const qint64 frame = shape.attribute(u"frame"_s).toInt();
        const bool wasInside = std::exchange(inside, shape.attribute(u"outside"_s) != u"1");
        if (inside && !wasInside) {
            intervals << Interval{.label = track.attribute(u"label"_s), .awaitedFrames = FrameSpan{frame}};
            takeAttributes(shape, intervals.last());
        }
        if (inside || wasInside)
            intervals.last().awaitedFrames = {intervals.last().awaitedFrames.value_or(FrameSpan()).begin,
                                              inside ? frame + step : frame};
    }
    return intervals;
}

Annotations readCvat(const QString& path) {
    const QDomDocument document = parseXml(readWhole(path));
    const QDomElement root = document.documentElement(), meta = root.firstChildElement(u"meta"_s);
    if (!root.firstChildElement(u"image"_s).isNull())
        fail(u"It is in CVAT's format for images. Export it as \"CVAT for video\"."_s);
    if (!meta.firstChildElement(u"project"_s).isNull())
        fail(u"It holds a whole project of CVAT's. Export each task by itself."_s);
    const auto fact = [&](const QString& name) { return meta.elementsByTagName(name).at(0).toElement().text(); };
    const qint64 step = std::max(1, fact(u"frame_filter"_s).section(u'=', 1).toInt());
    // A job names no video, so its file or its folder must.
    const QFileInfo file(path);
    QString name = fact(u"source"_s);
    if (name.isEmpty())
        name = file.completeBaseName() == u"annotations" ? file.dir().dirName() : file.completeBaseName();

    Annotations annotations;
    AnnotatedClip& clip = annotations.clip(name);
    for (const QDomElement& track : childrenOf(root, u"track"_s))
        clip.intervals << intervalsOf(track, step);
    for (const QDomElement& tag : childrenOf(root, u"tag"_s)) {
        const qint64 frame = tag.attribute(u"frame"_s).toInt();
        takeAttributes(tag, clip.intervals.emplaceBack(Interval{.label = tag.attribute(u"label"_s),
                                                                .awaitedFrames = FrameSpan{frame, frame}}));
    }
    if (!clip.intervals.isEmpty())
        annotations.notes << u"Only the tracks' spans and first attributes are read, and not their shapes."_s;
    return annotations;
}

QJsonObject attributesOf(const Interval& interval) {
    QJsonObject attributes = interval.fields;
    attributes[u"tier"] = interval.tier;
    if (!interval.person.isEmpty()) attributes[u"person"] = interval.person;
    if (!interval.note.isEmpty()) attributes[u"note"] = interval.note;
    return attributes;
}

QString labelOf(const Interval& interval) {
    return wordingOf(interval).isEmpty() ? u"unlabelled"_s : wordingOf(interval);
}

void writeMeta(XmlWriter& xml, const AnnotatedClip& clip) {
    QMap<QString, QSet<QString>> labels;
    for (const Interval& interval : clip.intervals)
        for (const QString& name : attributesOf(interval).keys())
            labels[labelOf(interval)] << name;
    const auto writeLabel = [&](const QString& label) {
        xml.text(u"name"_s, label);
        xml.element(u"attributes"_s, {}, [&] {
            for (const QString& name : std::set(labels[label].begin(), labels[label].end()))
                xml.element(u"attribute"_s, {}, [&] {
                    xml.text(u"name"_s, name);
                    xml.text(u"mutable"_s, u"False"_s);
                    xml.text(u"input_type"_s, u"text"_s);
                });
        });
    };
    xml.element(u"task"_s, {}, [&] {
        xml.text(u"name"_s, clip.name);
        xml.text(u"size"_s, QString::number(clip.frames));
        xml.text(u"mode"_s, u"interpolation"_s);
        xml.element(u"labels"_s, {}, [&] {
            for (const QString& label : labels.keys())
                xml.element(u"label"_s, {}, [&] { writeLabel(label); });
        });
    });
    xml.text(u"source"_s, clip.media.isEmpty() ? clip.name : clip.media);
}

/// An interval is a box around the whole picture.
void writeTrack(XmlWriter& xml, const AnnotatedClip& clip, const Interval& interval) {
    const FrameSpan span = interval.awaitedFrames.value_or(FrameSpan());
    const QSize size = clip.size.expandedTo({1, 1});
    const qint64 end = std::max(span.begin + 1, span.end);
    const QJsonObject attributes = attributesOf(interval);
    // One that lasts to the end has no frame to be outside on.
    for (const qint64 frame : std::set{span.begin, end == clip.frames ? end - 1 : end})
        xml.element(u"box"_s,
                    {{u"frame"_s, QString::number(frame)},
                     {u"outside"_s, frame == end ? u"1"_s : u"0"_s},
                     {u"occluded"_s, u"0"_s},
                     {u"keyframe"_s, u"1"_s},
                     {u"xtl"_s, u"0"_s},
                     {u"ytl"_s, u"0"_s},
                     {u"xbr"_s, QString::number(size.width())},
                     {u"ybr"_s, QString::number(size.height())}},
                    [&] {
                        for (const QString& name : attributes.keys())
                            xml.text(u"attribute"_s, attributes[name].toVariant().toString(), {{u"name"_s, name}});
                    });
}

void writeCvat(std::span<const AnnotatedClip> clips, const QString& path) {
    const AnnotatedClip& clip = clips.front();
    XmlWriter xml;
    xml.element(u"annotations"_s, {}, [&] {
        xml.text(u"version"_s, u"1.1"_s);
        xml.element(u"meta"_s, {}, [&] { writeMeta(xml, clip); });
        for (qsizetype id = 0; const Interval& interval : clip.intervals)
            xml.element(u"track"_s, {{u"id"_s, QString::number(id++)}, {u"label"_s, labelOf(interval)}},
                        [&] { writeTrack(xml, clip, interval); });
    });
    writeFile(path, xml.finish());
}

} // namespace

Importer cvatImporter() {
    const auto score = [](const FileProbe& probe) {
        static const QRegularExpression start(uR"(<annotations>\s*<version>)"_s);
        return matchByContent(probe.suffix == u"xml", probe.head.contains(start));
    };
    return annotationImporter(u"cvat"_s, u"CVAT for video (.xml)"_s, score, readCvat);
}

AnnotationWriter cvatWriter() {
    return {.name = u"cvat"_s,
            .title = u"for CVAT"_s,
            .suffix = u"xml"_s,
            .fileForEachClip = true,
            .holds = {.tiers = true, .persons = true, .notes = true, .fields = true, .finestUs = 0},
            .write = writeCvat};
}

} // namespace kinelens
