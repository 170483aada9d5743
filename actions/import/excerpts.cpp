#include "actions/import/excerpts.h"

#include "core/events/event_stream.h"
#include "core/pieces.h"

namespace kinelens {

QList<Excerpt> excerptsOf(QList<SheetRow> sheet, const Clip& clip, const StreamInfo& whole, const Catalog& catalog) {
    if (whole.details.contains(u"restarts"))
        fail(u"The recording's clock began again, so these times are ambiguous. No interval was taken."_s);
    std::ranges::stable_sort(sheet, {}, &SheetRow::beginUs);
    const qint64 firstUs = whole.details[u"first_us"].toInteger();
    QList<Excerpt> excerpts;
    QHash<QString, int> starts;
    TimeRange overlapping{0, 0};
    for (const SheetRow& row : std::as_const(sheet)) {
        const TimeRange span{std::max<qint64>(0, row.beginUs - firstUs),
                             std::min(whole.durationUs, row.endUs - firstUs)};
        if (span.begin >= span.end)
            fail(
                u"Its interval from %1 to %2 lies outside the recording, which runs from %3 to %4. No interval was taken."_s
                    .arg(row.beginUs)
                    .arg(row.endUs)
                    .arg(firstUs)
                    .arg(firstUs + whole.durationUs));
        // Named by its start, so that a sheet that gains a row does not rename the others.
        QString id = pieceName(clip.id, span.begin);
        if (const int number = ++starts[id]; number > 1) id += u"~%1"_s.arg(number);
        // Intervals that share events count as copies, so that splits keep them on one side.
        overlapping = {span.begin < overlapping.end ? overlapping.begin : span.begin,
                       std::max(overlapping.end, span.end)};
        StreamInfo stream = excerptOf(whole, span);
        stream.source.fingerprint += u"@%1"_s.arg(overlapping.begin);
        excerpts << Excerpt{id, row.className, span, stream};
    }
    for (const Interval& stored : clip.intervals)
        if (stored.origin == Origin::File && stored.tier == usualTier &&
            std::ranges::none_of(excerpts, [&](const Excerpt& excerpt) {
                return excerpt.span == TimeRange{stored.beginUs, stored.endUs} &&
                       excerpt.className.simplified().compare(catalog.className(stored.label), Qt::CaseInsensitive) ==
                           0;
            }))
            fail(u"It has changed or lost an interval since it was imported. The project keeps the earlier ones: to "
                 u"take "
                 u"these, import into a new project."_s);
    return excerpts;
}

} // namespace kinelens
