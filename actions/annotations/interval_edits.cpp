#include "actions/annotations/interval_edits.h"

namespace kinelens {

Interval storedInterval(const Project& project, const QString& clipId, const QString& id) {
    const Change now = currentState(project, {Topic::Interval, clipId, id});
    if (now.state.isEmpty()) refuse(u"The clip %1 has no such interval."_s.arg(inQuotes(clipId)));
    return now.interval();
}

Changes markChanges(const Project& project, const QString& clipId, Interval interval, const QString& className) {
    Changes changes;
    interval.label = classNamed(project, className, changes);
    return changes << changeTo(clipId, interval);
}

Changes relabelChanges(const Project& project, const QString& clipId, const QString& id, const QString& className) {
    Interval interval = storedInterval(project, clipId, id);
    interval.isProposal = false;
    return markChanges(project, clipId, interval, className);
}

Changes alterChanges(const Project& project, const QString& clipId, const QString& id,
                     const std::function<void(Interval&)>& alter) {
    const Interval before = storedInterval(project, clipId, id);
    Interval interval = before;
    alter(interval);
    if (interval.beginUs != before.beginUs || interval.endUs != before.endUs) interval.awaitedFrames.reset();
    return {changeTo(clipId, interval)};
}

Changes splitChanges(const Project& project, const QString& clipId, const QString& id, qint64 timeUs,
                     const QString& newId) {
    Interval first = storedInterval(project, clipId, id);
    if (timeUs <= first.beginUs || timeUs >= first.endUs)
        refuse(u"To split an interval, put the playhead inside it."_s);
    first.awaitedFrames.reset();
    Interval second = first;
    second.id = newId;
    first.endUs = second.beginUs = timeUs;
    return {changeTo(clipId, first), changeTo(clipId, second)};
}

Changes joinChanges(const Project& project, const QString& clipId, const QString& id) {
    Interval first = storedInterval(project, clipId, id);
    const QList<Interval> all = loadIntervals(project, clipId);
    const auto next =
        std::find_if(std::ranges::find(all, id, &Interval::id) + 1, all.end(), [&](const Interval& other) {
            return other.tier == first.tier && other.person == first.person && other.isProposal == first.isProposal;
        });
    if (next == all.end()) refuse(u"No interval follows it on its tier."_s);
    const Catalog classes(loadClasses(project), {});
    if (first.label.isEmpty()) first.label = next->label;
    if (!next->label.isEmpty() && classes.classOf(first.label) != classes.classOf(next->label))
        refuse(u"The next interval is of the class %1. Give both one class first."_s.arg(
            inQuotes(classes.className(next->label))));
    first.endUs = std::max(first.endUs, next->endUs);
    first.awaitedFrames.reset();
    for (QString Interval::* words : {&Interval::note, &Interval::text})
        if (first.*words != (*next).*words) first.*words = (first.*words + u' ' + (*next).*words).trimmed();
    for (const QString& name : next->fields.keys())
        if (!first.fields.contains(name)) first.fields[name] = next->fields[name];
    return {changeTo(clipId, first), {Topic::Interval, clipId, next->id}};
}

} // namespace kinelens
