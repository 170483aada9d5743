#include "core/catalog.h"

#include "core/change.h"
#include "core/result.h"

namespace kinelens {
namespace {

template <typename T>
const T* findBy(const QList<T>& all, QString T::* member, const QString& value) {
    const auto found = std::ranges::find(all, value, member);
    return found == all.end() ? nullptr : &*found;
}

/// Replaces, adds or removes the one that the change names.
template <typename T>
void put(QList<T>& all, QString T::* key, const Change& change, const T& changed) {
    const auto found = std::ranges::find(all, change.key, key);
    if (found == all.end() && !change.state.isEmpty())
        all << changed;
    else if (found != all.end() && change.state.isEmpty())
        all.erase(found);
    else if (found != all.end())
        *found = changed;
}

} // namespace

const StreamInfo* Clip::stream(const QString& kind) const {
    const StreamInfo* first = findBy(streams, &StreamInfo::kind, kind);
    if (first == nullptr || first == &streams.last()) return first;
    // A recording counts before what was worked out from a video.
    const auto recorded = std::ranges::find_if(
        streams, [&](const StreamInfo& one) { return one.kind == kind && one.madeFrom().isEmpty(); });
    return recorded != streams.end() ? &*recorded : first;
}

const StreamInfo* Clip::streamIn(const QString& role) const {
    return findBy(streams, &StreamInfo::role, role);
}

const Interval* Clip::interval(const QString& intervalId) const {
    return intervalId.isEmpty() ? nullptr : findBy(intervals, &Interval::id, intervalId);
}

qint64 Clip::endUs() const {
    qint64 end = 0;
    for (const StreamInfo& one : streams)
        end = std::max(end, one.toClipTime(one.durationUs));
    for (const Interval& one : intervals)
        end = std::max(end, one.endUs);
    return end;
}

Catalog::Catalog(const QList<ActionClass>& classes, QList<Clip> clips, QList<Field> fields)
    : everyClass_(classes), clips_(std::move(clips)), fields_(std::move(fields)) {
    indexClasses();
    clipIndex_.reserve(clips_.size());
    for (qsizetype index = 0; index < clips_.size(); ++index) {
        const Clip& clip = clips_.at(index);
        clipIndex_.insert(clip.id, index);
        streamCount_ += clip.streams.size();
        if (index > 0 && clip.attributes.isSharedWith(clips_.at(index - 1).attributes)) continue;
        for (auto name = clip.attributes.keyBegin(); name != clip.attributes.keyEnd(); ++name)
            if (!attributeNames_.contains(*name)) attributeNames_ << *name;
    }
    attributeNames_.sort();
    if (classes_.size() == everyClass_.size()) return;
    const auto follow = [&](QString& label) {
        if (classIndex_.contains(label)) label = classOf(label).id;
    };
    for (Clip& clip : clips_) {
        for (QString* label : {&clip.label, &clip.importedLabel, &clip.proposal.label})
            follow(*label);
        for (Interval& interval : clip.intervals)
            follow(interval.label);
    }
}

void Catalog::indexClasses() {
    classes_.clear();
    classIndex_.clear();
    for (const ActionClass& entry : std::as_const(everyClass_))
        if (entry.mergedInto.isEmpty()) {
            classIndex_.insert(entry.id, classes_.size());
            classes_ << entry;
        }
    // Each pass follows one more merge of a chain.
    for (qsizetype known = 0; std::exchange(known, classIndex_.size()) != classIndex_.size();)
        for (const ActionClass& entry : std::as_const(everyClass_))
            if (classIndex_.contains(entry.mergedInto))
                classIndex_.insert(entry.id, classIndex_.value(entry.mergedInto));
}

const Clip& Catalog::clip(const QString& id) const {
    const qsizetype index = indexOf(id);
    if (index < 0) fail(u"The project has no clip %1."_s.arg(inQuotes(id)));
    return clips_.at(index);
}

const ActionClass& Catalog::classOf(const QString& classId) const {
    static const ActionClass none;
    const qsizetype index = classIndex_.value(classId, -1);
    return index < 0 ? none : classes_.at(index);
}

QStringList Catalog::classNames() const {
    QStringList names;
    for (const ActionClass& entry : classes_)
        names << entry.name;
    return names;
}

void Catalog::apply(const Change& change) {
    if (change.topic == Topic::Class) {
        put(everyClass_, &ActionClass::id, change, change.actionClass());
        indexClasses();
    }
    if (change.topic == Topic::Field) put(fields_, &Field::name, change, change.field());
    if (const qsizetype index = indexOf(change.clip); index >= 0) applyTo(clips_[index], change);
}

void Catalog::applyTo(Clip& clip, const Change& change) const {
    const QJsonObject& state = change.state;
    const QString label = classOf(change.classId()).id;
    if (change.topic == Topic::Label) std::tie(clip.label, clip.model) = std::pair(label, state[u"model"].toString());
    if (change.topic == Topic::Proposal)
        clip.proposal = {label, state[u"model"].toString(), state[u"score"].toDouble()};
    if (change.topic == Topic::Remarks)
        std::tie(clip.note, clip.fields) = std::pair(state[u"note"].toString(), state[u"fields"].toObject());
    if (change.topic == Topic::Placement)
        for (StreamInfo& stream : clip.streams)
            if (stream.role == change.key || stream.madeFrom() == change.key)
                std::tie(stream.offsetUs, stream.rate) =
                    std::pair(state[u"offset_us"].toInteger(), state[u"rate"].toDouble());
    if (change.topic == Topic::Tracks)
        for (StreamInfo& stream : clip.streams) {
            stream.corrections.remove(change.key);
            if (state[u"stream"] == stream.role) stream.corrections[change.key] = state;
        }
    if (change.topic != Topic::Interval) return;
    clip.intervals.removeIf([&](const Interval& interval) { return interval.id == change.key; });
    if (state.isEmpty()) return;
    Interval changed = change.interval();
    changed.label = label;
    const auto place = [](const Interval& interval) { return std::tie(interval.beginUs, interval.endUs, interval.id); };
    clip.intervals.insert(std::ranges::upper_bound(std::as_const(clip.intervals), place(changed), {}, place) -
                              clip.intervals.cbegin(),
                          changed);
}

QVariant attributeValue(const QString& text) {
    if (const QVariant whole = text.endsWith(u".0") ? attributeValue(text.chopped(2)) : QVariant();
        whole.typeId() == QMetaType::LongLong)
        return whole; // as pandas writes a column with gaps
    constexpr qsizetype longestExactInJson = 15;
    const bool digits = !text.isEmpty() && text.size() <= longestExactInJson &&
                        std::ranges::all_of(text, [](QChar c) { return c >= u'0' && c <= u'9'; });
    return digits ? QVariant(text.toLongLong()) : QVariant(text);
}

} // namespace kinelens
