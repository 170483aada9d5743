#pragma once

#include "actions/annotations/describe.h"
#include "actions/annotations/interval_edits.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "importers/skeleton/ntu.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/test_support.h"

namespace kinelens::testing {

/// Times are seconds. Returns its id.
inline QString mark(const Project& project, const QString& clip, const QString& className, double from, double to,
                    Interval like = {}) {
    like.id = newUuid();
    like.beginUs = qRound64(1e6 * from);
    like.endUs = qRound64(1e6 * to);
    if (like.tier.isEmpty()) like.tier = usualTier;
    edit(project, std::bind_back(markChanges, clip, like, className));
    return like.id;
}

/// All that people can edit, a line for each thing, without ids.
inline QStringList contentsOf(const Catalog& catalog) {
    QStringList lines;
    for (const ActionClass& entry : catalog.classes())
        lines << describeState(changeTo(entry), catalog);
    for (const Field& field : catalog.fields())
        lines << describeState(changeTo(field), catalog);
    for (const Clip& clip : catalog.clips()) {
        lines << QStringList{clip.id, catalog.className(clip.label), clip.note,
                             QJsonDocument(clip.fields).toJson(QJsonDocument::Compact)}
                     .join(u'|');
        for (const Interval& interval : clip.intervals)
            lines << clip.id + u": "_s + describeState(changeTo(clip.id, interval), catalog);
    }
    lines.sort();
    return lines;
}

inline QStringList contentsOf(const Project& project) {
    return contentsOf(loadCatalog(project));
}

inline const QList<std::pair<SyntheticAction, QString>> takeActions{{SyntheticAction::Waving, u"waving"_s},
                                                                    {SyntheticAction::Drinking, u"drinking"_s},
                                                                    {SyntheticAction::Clapping, u"clapping"_s}};

/// A synthetic untrimmed take: those actions twice, with rests between. `spans` gets their classes' names and times.
inline Skeletons syntheticTake(int subject, QList<Interval>* spans = nullptr) {
    Skeletons take = perform(SyntheticAction::Waving, subject, 1);
    take.points.clear();
    const auto nowUs = [&] { return qRound64(1e6 * static_cast<double>(take.frames()) / 30); };
    for (int step = 0; step < 6; ++step) {
        const auto& [action, name] = takeActions[(step + subject) % 3];
        const Skeletons rest = perform(SyntheticAction::Reading, subject, step + 1);
        for (int frame = 0; frame < 40 + 7 * ((step * subject) % 5); ++frame)
            take.points.append_range(rest.pose(rest.frames() / 2, 0));
        const qint64 beginUs = nowUs();
        take.points.append_range(perform(action, subject, step + 1).points);
        if (spans != nullptr)
            *spans << Interval{.tier = usualTier, .label = name, .beginUs = beginUs, .endUs = nowUs()};
    }
    return take;
}

/// The clips take_1 and so on, with their subjects.
inline Project projectOfTakes(const QString& folder, int subjects, bool marked) {
    Project project = Project::openOrCreate(folder + u"/project"_s);
    for (int subject = 1; subject <= subjects; ++subject) {
        QList<Interval> spans;
        const QString id = u"take_%1"_s.arg(subject);
        importPaths(project, {put(folder + u"/takes/%1.skeleton"_s.arg(id), toNtuText(syntheticTake(subject, &spans)))},
                    u"take_{subject}"_s);
        for (const Interval& span : marked ? spans : QList<Interval>())
            mark(project, id, span.label, static_cast<double>(span.beginUs) / 1e6,
                 static_cast<double>(span.endUs) / 1e6);
    }
    return project;
}

} // namespace kinelens::testing
