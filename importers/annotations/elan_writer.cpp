#include "core/files.h"
#include "importers/annotations/formats.h"
#include "importers/containers/xml.h"

namespace kinelens {
namespace {

struct Annotation {
    qint64 beginMs, endMs;
    const Interval* interval;
};

struct Tier {
    QString id;
    QList<Annotation> annotations;

    const Interval& first() const { return *annotations.first().interval; }
};

/// Within one of ELAN's tiers nothing overlaps or is a point, and all is of one person and of one type.
QList<Tier> tiersOf(const AnnotatedClip& clip) {
    QMap<QString, QList<Tier>> byName;
    for (const Interval& interval : clip.intervals) {
        const qint64 beginMs = std::max<qint64>(0, interval.beginUs + 500) / 1000;
        const Annotation annotation{beginMs, std::max(beginMs + 1, (interval.endUs + 500) / 1000), &interval};
        const QString name = interval.person.isEmpty() ? interval.tier : interval.tier + u'@' + interval.person;
        QList<Tier>& tiers = byName[name];
        const auto fitting = std::ranges::find_if(tiers, [&](const Tier& tier) {
            return tier.annotations.last().endMs <= beginMs && tier.first().label.isEmpty() == interval.label.isEmpty();
        });
        if (fitting != tiers.end())
            fitting->annotations << annotation;
        else
            tiers << Tier{tiers.isEmpty() ? name : name + overflowSign + QString::number(tiers.size() + 1),
                          {annotation}};
    }
    QList<Tier> all;
    for (const QList<Tier>& tiers : std::as_const(byName))
        all << tiers;
    return all;
}

void writeHeader(XmlWriter& xml, const AnnotatedClip& clip, const QString& path) {
    xml.element(u"HEADER"_s, {{u"MEDIA_FILE"_s, {}}, {u"TIME_UNITS"_s, u"milliseconds"_s}}, [&] {
        const QString media =
            clip.media.isEmpty() ? QFileInfo(path).absoluteDir().filePath(clip.name + u".mp4"_s) : clip.media;
        xml.element(u"MEDIA_DESCRIPTOR"_s,
                    {{u"MEDIA_URL"_s, u"file://"_s + QString(media).replace(u'%', u"%25"_s)},
                     {u"MIME_TYPE"_s, media.endsWith(u".mp4", Qt::CaseInsensitive) ? u"video/mp4"_s : u"video/*"_s},
                     {u"RELATIVE_MEDIA_URL"_s, u"./"_s + QFileInfo(path).absoluteDir().relativeFilePath(media)}});
        if (!clip.label.isEmpty()) xml.text(u"PROPERTY"_s, clip.label, {{u"NAME"_s, elanLabelProperty}});
    });
}

void writeTiers(XmlWriter& xml, const QList<Tier>& tiers) {
    // Slots are listed in the order of their times.
    std::multimap<qint64, QString> slots;
    for (qsizetype number = 0; const Tier& tier : tiers)
        for (const Annotation& annotation : tier.annotations)
            for (const qint64 time : {annotation.beginMs, annotation.endMs})
                slots.emplace(time, u"ts%1"_s.arg(++number));
    xml.element(u"TIME_ORDER"_s, {}, [&] {
        for (const auto& [time, id] : slots)
            xml.element(u"TIME_SLOT"_s, {{u"TIME_SLOT_ID"_s, id}, {u"TIME_VALUE"_s, QString::number(time)}});
    });
    qsizetype number = 0;
    const auto writeAnnotation = [&](const Interval& interval) {
        ++number;
        xml.element(u"ALIGNABLE_ANNOTATION"_s,
                    {{u"ANNOTATION_ID"_s, u"a%1"_s.arg(number)},
                     {u"TIME_SLOT_REF1"_s, u"ts%1"_s.arg(2 * number - 1)},
                     {u"TIME_SLOT_REF2"_s, u"ts%1"_s.arg(2 * number)}},
                    [&] { xml.text(u"ANNOTATION_VALUE"_s, wordingOf(interval)); });
    };
    for (const Tier& tier : tiers) {
        XmlWriter::Attributes attributes{
            {u"TIER_ID"_s, tier.id},
            {u"LINGUISTIC_TYPE_REF"_s, tier.first().label.isEmpty() ? u"free text"_s : u"class"_s}};
        if (!tier.first().person.isEmpty()) attributes.emplaceBack(u"PARTICIPANT"_s, tier.first().person);
        xml.element(u"TIER"_s, attributes, [&] {
            for (const Annotation& annotation : tier.annotations)
                xml.element(u"ANNOTATION"_s, {}, [&] { writeAnnotation(*annotation.interval); });
        });
    }
}

void writeVocabulary(XmlWriter& xml, const AnnotatedClip& clip) {
    for (const bool ofClasses : {true, false}) {
        XmlWriter::Attributes type{{u"LINGUISTIC_TYPE_ID"_s, ofClasses ? u"class"_s : u"free text"_s},
                                   {u"TIME_ALIGNABLE"_s, u"true"_s},
                                   {u"GRAPHIC_REFERENCES"_s, u"false"_s}};
        if (ofClasses) type.emplaceBack(u"CONTROLLED_VOCABULARY_REF"_s, u"classes"_s);
        xml.element(u"LINGUISTIC_TYPE"_s, type);
    }
    const std::pair language(u"LANG_REF"_s, u"und"_s);
    xml.element(u"LANGUAGE"_s, {{u"LANG_ID"_s, language.second}});
    xml.element(u"CONTROLLED_VOCABULARY"_s, {{u"CV_ID"_s, u"classes"_s}}, [&] {
        xml.element(u"DESCRIPTION"_s, {language});
        for (qsizetype number = 0; const QString& name : wordingsOf(std::span(&clip, 1), &Interval::label))
            xml.element(u"CV_ENTRY_ML"_s, {{u"CVE_ID"_s, u"class%1"_s.arg(++number)}},
                        [&] { xml.text(u"CVE_VALUE"_s, name, {language}); });
    });
}

void writeElan(std::span<const AnnotatedClip> clips, const QString& path) {
    XmlWriter xml;
    xml.element(u"ANNOTATION_DOCUMENT"_s,
                {{u"AUTHOR"_s, {}},
                 {u"DATE"_s, QDateTime::currentDateTimeUtc().toString(Qt::ISODate)},
                 {u"FORMAT"_s, u"3.0"_s},
                 {u"VERSION"_s, u"3.0"_s},
                 {u"xmlns:xsi"_s, u"http://www.w3.org/2001/XMLSchema-instance"_s},
                 {u"xsi:noNamespaceSchemaLocation"_s, u"http://www.mpi.nl/tools/elan/EAFv3.0.xsd"_s}},
                [&] {
                    writeHeader(xml, clips.front(), path);
                    writeTiers(xml, tiersOf(clips.front()));
                    writeVocabulary(xml, clips.front());
                });
    writeFile(path, xml.finish());
}

} // namespace

AnnotationWriter elanWriter() {
    return {
        .name = u"elan"_s,
        .title = u"for ELAN"_s,
        .suffix = u"eaf"_s,
        .fileForEachClip = true,
        .holds =
            {.clipLabels = true, .tiers = true, .persons = true, .texts = true, .overlaps = false, .finestUs = 1000},
        .write = writeElan};
}

} // namespace kinelens
