#include "core/split.h"

#include "core/result.h"
#include "core/text.h"

#include <QCryptographicHash>
#include <QSet>

namespace kinelens {
namespace {

const QStringList& partNames() {
    static const QStringList names{u"train"_s, u"validation"_s, u"test"_s};
    return names;
}

QString subjectOf(const Clip& clip) {
    return clip.attributes.value(u"subject"_s).toString();
}

QString recordingOf(const Clip& clip) {
    return clip.streams.isEmpty() ? clip.id : clip.streams.first().source.fingerprint;
}

/// The test clips that share a key with a training clip.
QList<const Clip*> sharedWithTraining(const Split& split, const QList<const Clip*>& clips,
                                      QString (*keyOf)(const Clip&)) {
    QSet<QString> trained;
    for (const Clip* clip : clips)
        if (split.parts.value(clip->id, Part::Test) != Part::Test) trained << keyOf(*clip);
    trained.remove({});
    QList<const Clip*> shared;
    for (const Clip* clip : clips)
        if (split.parts.value(clip->id, Part::Train) == Part::Test && trained.contains(keyOf(*clip))) shared << clip;
    return shared;
}

} // namespace

QString nameOf(Part part) {
    return partNames().at(static_cast<qsizetype>(part));
}

Part partNamed(const QString& name) {
    const qsizetype index = partNames().indexOf(name);
    if (index < 0) fail(u"%1 is not a part of a split."_s.arg(inQuotes(name)));
    return static_cast<Part>(index);
}

QStringList subjectsOf(const QList<const Clip*>& clips) {
    QSet<QString> subjects;
    for (const Clip* clip : clips)
        subjects << subjectOf(*clip);
    subjects.remove({});
    QStringList ordered(subjects.begin(), subjects.end());
    std::ranges::sort(ordered, naturalLess);
    return ordered;
}

bool hasSubjects(const QList<const Clip*>& clips) {
    return subjectsOf(clips).size() >= 2;
}

QString Fold::describe() const {
    return u"fold %1 of %2 of %3 clips"_s.arg(index + 1).arg(count).arg(ofAllClips ? u"all" : u"the training");
}

QJsonObject Fold::toJson() const {
    return {{u"index"_s, index}, {u"count"_s, count}, {u"of_all_clips"_s, ofAllClips}, {u"by_subject"_s, bySubject}};
}

Fold Fold::fromJson(const QJsonValue& json) {
    return {.index = json[u"index"].toInt(),
            .count = std::max(2, json[u"count"].toInt()),
            .ofAllClips = json[u"of_all_clips"].toBool(),
            .bySubject = json[u"by_subject"].toBool(true)};
}

Split splitByFold(const QList<const Clip*>& clips, Fold fold) {
    const QStringList subjects = fold.bySubject && hasSubjects(clips) ? subjectsOf(clips) : QStringList();
    QHash<QString, qsizetype> turns;
    for (const QString& subject : subjects)
        turns.insert(subject, turns.size());
    if (!subjects.isEmpty() && subjects.size() < fold.count)
        refuse(u"%1 folds need as many subjects, and these clips have %2."_s.arg(fold.count).arg(subjects.size()));
    QList<const Clip*> ordered = clips;
    std::ranges::sort(ordered, {}, [](const Clip* clip) { return std::pair(clip->label, recordingOf(*clip)); });
    Split split;
    for (const Clip* clip : std::as_const(ordered)) {
        const QString key = turns.contains(subjectOf(*clip)) ? subjectOf(*clip) : recordingOf(*clip);
        if (!turns.contains(key)) turns.insert(key, turns.size());
        split.parts.insert(clip->id, turns.value(key) % fold.count == fold.index ? Part::Test : Part::Train);
    }
    return split;
}

void extendSeededSplit(Split& split, const QList<const Clip*>& clips) {
    const bool bySubject = hasSubjects(clips);
    QMap<QByteArray, QList<const Clip*>> groups; // ordered by a hash, which is the draw
    for (const Clip* clip : clips) {
        const QString key = bySubject && !subjectOf(*clip).isEmpty() ? subjectOf(*clip) : recordingOf(*clip);
        groups[QCryptographicHash::hash(key.toUtf8(), QCryptographicHash::Sha256)] << clip;
    }

    // Subjects are drawn from one pool; clips without one, from their class's.
    const auto poolOf = [&](const QList<const Clip*>& group) {
        return bySubject && !subjectOf(*group.first()).isEmpty() ? u"subjects"_s : group.first()->label;
    };
    const auto earlierPartOf = [&](const QList<const Clip*>& group) -> std::optional<Part> {
        for (const Clip* clip : group)
            if (split.parts.contains(clip->id)) return split.parts.value(clip->id);
        return {};
    };
    QHash<QString, int> pooled;
    QHash<QString, int> heldOut;
    for (const auto& group : groups) {
        ++pooled[poolOf(group)];
        if (earlierPartOf(group) == Part::Test) ++heldOut[poolOf(group)];
    }
    for (const auto& group : groups) {
        const QString pool = poolOf(group);
        const int wanted = pooled[pool] < 2 ? 0 : std::max(1, qRound(pooled[pool] / 5.0));
        const std::optional<Part> earlier = earlierPartOf(group);
        const Part part = earlier.value_or(heldOut[pool] < wanted ? Part::Test : Part::Train);
        if (!earlier && part == Part::Test) ++heldOut[pool];
        for (const Clip* clip : group)
            split.parts.tryInsert(clip->id, part);
    }
}

QStringList describeLeaks(const Split& split, const QList<const Clip*>& clips) {
    QStringList leaks;
    QStringList copies;
    for (const Clip* clip : sharedWithTraining(split, clips, recordingOf))
        copies << clip->id;
    if (!copies.isEmpty())
        leaks << u"Training has an exact copy of %1, which flatters the accuracy: %2."_s.arg(
            counted(copies.size(), u"test clip"_s), someOf(copies));

    QStringList subjects;
    for (const Clip* clip : sharedWithTraining(split, clips, subjectOf))
        subjects << subjectOf(*clip);
    subjects.removeDuplicates();
    if (!subjects.isEmpty())
        leaks << u"Training and testing share %1, so the accuracy does not speak for new people: %2."_s.arg(
            counted(subjects.size(), u"subject"_s), someOf(subjects));
    return leaks;
}

} // namespace kinelens
