// ELAN's annotations lie between named time slots, or take their time from the annotation that they refer to.

#include "core/files.h"
#include "importers/annotations/formats.h"
#include "importers/containers/xml.h"

#include <QUrl>

namespace kinelens {
namespace {

class ElanReader {
public:
    explicit ElanReader(const QDomElement& root) : root_(root) {
        for (const QDomElement& slot : childrenOf(root.firstChildElement(u"TIME_ORDER"_s)))
            if (slot.hasAttribute(u"TIME_VALUE"_s))
                times_.insert(slot.attribute(u"TIME_SLOT_ID"_s),
                              microsecondsOf(slot.attribute(u"TIME_VALUE"_s).toDouble() / 1000));
        for (const QDomElement& tier : childrenOf(root, u"TIER"_s))
            for (const QDomElement& wrapper : childrenOf(tier)) {
                const QDomElement annotation = wrapper.firstChildElement();
                byId_.insert(annotation.attribute(u"ANNOTATION_ID"_s), annotation);
                if (annotation.hasAttribute(u"ANNOTATION_REF"_s))
                    siblings_[{tier.attribute(u"TIER_ID"_s), annotation.attribute(u"ANNOTATION_REF"_s)}] << annotation;
                else
                    nextSlot_.insert(annotation.attribute(u"TIME_SLOT_REF1"_s),
                                     annotation.attribute(u"TIME_SLOT_REF2"_s));
            }
        timeBareSlots();
    }

    /// Those of one tier that have a time.
    QList<Interval> intervalsOf(const QDomElement& tier, qint64 originUs, qsizetype& timeless) const {
        static const QRegularExpression overflow(overflowSign + u"\\d+\\z"_s);
        const QString person = tier.attribute(u"PARTICIPANT"_s);
        QString name = tier.attribute(u"TIER_ID"_s).remove(overflow);
        if (name.endsWith(u'@' + person)) name.chop(person.size() + 1);
        QList<Interval> intervals;
        for (const QDomElement& wrapper : childrenOf(tier)) {
            const std::optional<TimeRange> span = spanOf(wrapper.firstChildElement(), 0);
            timeless += span ? 0 : 1;
            if (span)
                intervals << Interval{.tier = name,
                                      .beginUs = span->begin + originUs,
                                      .endUs = span->end + originUs,
                                      .person = person,
                                      .text = wrapper.text().trimmed()};
        }
        if (holdsClasses(tier, intervals))
            for (Interval& interval : intervals)
                std::swap(interval.label, interval.text);
        return intervals;
    }

private:
    /// A run of slots without times shares out the time between those around it, as ELAN draws it.
    void timeBareSlots() {
        for (const auto& [from, to] : nextSlot_.asKeyValueRange()) {
            if (!times_.contains(from)) continue;
            QStringList run{to};
            while (!times_.contains(run.last()) && nextSlot_.contains(run.last()) && run.size() <= nextSlot_.size())
                run << nextSlot_.value(run.last());
            const qint64 begin = times_[from], end = times_.value(run.last(), -1);
            for (qsizetype index = 0; end >= 0 && index + 1 < run.size(); ++index)
                times_.insert(run[index], begin + (end - begin) * (index + 1) / run.size());
        }
    }

    std::optional<TimeRange> spanOf(const QDomElement& annotation, int depth) const {
        constexpr int deepest = 50;
        if (annotation.isNull() || depth > deepest) return {};
        const QString parent = annotation.attribute(u"ANNOTATION_REF"_s);
        if (parent.isEmpty()) {
            const QString from = annotation.attribute(u"TIME_SLOT_REF1"_s),
                          to = annotation.attribute(u"TIME_SLOT_REF2"_s);
            return times_.contains(from) && times_.contains(to) ? std::optional(TimeRange{times_[from], times_[to]})
                                                                : std::nullopt;
        }
        const std::optional<TimeRange> whole = spanOf(byId_.value(parent), depth + 1);
        if (!whole) return {};
        const qsizetype count =
            siblings_.value({annotation.parentNode().parentNode().toElement().attribute(u"TIER_ID"_s), parent}).size();
        qsizetype place = 0;
        for (QDomElement before = annotation; place + 1 < count && before.hasAttribute(u"PREVIOUS_ANNOTATION"_s);
             ++place)
            before = byId_.value(before.attribute(u"PREVIOUS_ANNOTATION"_s));
        const auto at = [&](qsizetype share) { return whole->begin + (whole->end - whole->begin) * share / count; };
        return TimeRange{at(place), at(place + 1)};
    }

    /// With a vocabulary it does. Without one, a transcript is told by its long or countless values.
    bool holdsClasses(const QDomElement& tier, const QList<Interval>& intervals) const {
        for (const QDomElement& type : childrenOf(root_, u"LINGUISTIC_TYPE"_s))
            if (type.attribute(u"LINGUISTIC_TYPE_ID"_s) == tier.attribute(u"LINGUISTIC_TYPE_REF"_s)) {
                if (type.hasAttribute(u"CONTROLLED_VOCABULARY_REF"_s)) return true;
                if (type.attribute(u"LINGUISTIC_TYPE_ID"_s) == u"free text") return false;
            }
        constexpr int mostValues = 100, mostWords = 4, longest = 40;
        QSet<QString> values;
        for (const Interval& interval : intervals)
            values << interval.text;
        return values.size() <= mostValues && std::ranges::none_of(values, [](const QString& value) {
                   return value.size() > longest || value.count(u' ') >= mostWords;
               });
    }

    QDomElement root_;
    QHash<QString, qint64> times_;
    QMultiHash<QString, QString> nextSlot_;
    QHash<QString, QDomElement> byId_;
    QHash<std::pair<QString, QString>, QList<QDomElement>> siblings_; ///< By tier and parent.
};

Annotations readElan(const QString& path) {
    const QDomDocument document = parseXml(readWhole(path));
    const QDomElement root = document.documentElement(), header = root.firstChildElement(u"HEADER"_s);
    if (root.tagName() != u"ANNOTATION_DOCUMENT") fail(u"It is not one of ELAN's documents."_s);
    if (header.attribute(u"TIME_UNITS"_s, u"milliseconds"_s) != u"milliseconds")
        fail(u"Its times are not in milliseconds."_s);
    const QDomElement media = header.firstChildElement(u"MEDIA_DESCRIPTOR"_s);
    const QString name = QUrl::fromPercentEncoding(media.attribute(u"MEDIA_URL"_s).toUtf8())
                             .remove(QRegularExpression(u"\\Afile:/*(?=/)"_s));
    Annotations annotations;
    AnnotatedClip& clip = annotations.clip(name.isEmpty() ? QFileInfo(path).fileName() : name);
    for (const QDomElement& property : childrenOf(header, u"PROPERTY"_s))
        if (property.attribute(u"NAME"_s) == elanLabelProperty) clip.label = property.text();
    const ElanReader reader(root);
    qsizetype timeless = 0;
    for (const QDomElement& tier : childrenOf(root, u"TIER"_s))
        clip.intervals << reader.intervalsOf(tier, microsecondsOf(media.attribute(u"TIME_ORIGIN"_s).toDouble() / 1000),
                                             timeless);
    annotations.noteCount(timeless, u"had no time at all, and could not be read"_s);
    return annotations;
}

Match scoreElan(const FileProbe& probe) {
    return matchBy(probe.suffix == u"eaf", probe.suffix != u"etf" && !probe.name.contains(u".eaf.") &&
                                               probe.head.contains(u"<ANNOTATION_DOCUMENT"));
}

} // namespace

Importer elanImporter() {
    return annotationImporter(u"elan"_s, u"ELAN (.eaf)"_s, scoreElan, readElan);
}

} // namespace kinelens
