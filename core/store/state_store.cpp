#include "core/store/state_store.h"

namespace kinelens {
namespace {

/// From the columns id, tier, label, begin_us, end_us, details and origin.
Interval intervalOf(const Database::Row& row) {
    const QJsonObject details = row.json(5);
    Interval interval = details.isEmpty() ? Interval() : Interval::fromJson(details);
    interval.id = row.text(0);
    interval.tier = row.text(1);
    interval.label = row.text(2);
    interval.beginUs = row.integer(3);
    interval.endUs = row.integer(4);
    interval.origin = originNamed(row.text(6));
    return interval;
}

void storeInterval(Database& database, const Change& change, Origin origin) {
    const Interval interval = change.interval();
    if (!change.state.isEmpty() && (interval.endUs < interval.beginUs || interval.tier.isEmpty()))
        refuse(u"An interval needs a tier, and cannot end before it begins."_s);
    database.execute("DELETE FROM intervals WHERE id = ?", {change.key});
    if (change.state.isEmpty()) return;
    QJsonObject details = change.state;
    for (const QLatin1StringView column : {"tier"_L1, "label"_L1, "begin_us"_L1, "end_us"_L1})
        details.remove(column);
    database.execute("INSERT INTO intervals VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                     {change.key, change.clip, interval.tier, interval.label, interval.beginUs, interval.endUs, details,
                      nameOf(origin)});
}

void removeClass(Database& database, const QString& id) {
    if (database
            .scalar("SELECT 1 FROM clips WHERE ?1 IN (label, imported_label) UNION ALL SELECT 1 FROM intervals WHERE "
                    "label = ?1"
                    " UNION ALL SELECT 1 FROM classes WHERE details ->> 'merged_into' = ?1 LIMIT 1",
                    {id})
            .isValid())
        refuse(u"The class is in use, so it stays. Merge it into another instead."_s);
    database.execute("DELETE FROM classes WHERE id = ?", {id});
}

void storeClass(const Project& project, const Change& change) {
    const ActionClass wanted = change.actionClass();
    if (wanted.name.isEmpty()) refuse(u"A class needs a name."_s);
    Catalog catalog(loadClasses(project), {});
    catalog.apply(change);
    if (catalog.classOf(wanted.id).id.isEmpty()) refuse(u"A class cannot be merged into itself."_s);
    for (const ActionClass& other : catalog.classes()) {
        if (other.id == wanted.id || !wanted.mergedInto.isEmpty()) continue;
        if (other.name.compare(wanted.name, Qt::CaseInsensitive) == 0)
            refuse(u"There is already a class %1. Merge the two if they are the same."_s.arg(inQuotes(other.name)));
        if (!wanted.key.isEmpty() && other.key == wanted.key)
            refuse(u"%1 has the key %2."_s.arg(inQuotes(other.name), other.key));
    }
    // A class that was merged gives up its name, for another to take.
    QJsonObject details = change.state;
    const QString name = wanted.mergedInto.isEmpty() ? details.take(u"name").toString() : wanted.id;
    details.remove(u"dataset");
    project.database().execute(
        "INSERT INTO classes VALUES (?1, ?2, (SELECT ifnull(max(position) + 1, 0) FROM classes), ?3, ?4)"
        " ON CONFLICT (id) DO UPDATE SET name = ?2, dataset = ?3, details = ?4",
        {wanted.id, name, wanted.dataset, details});
}

} // namespace

Change currentState(const Project& project, const Change& thing) {
    Database& database = project.database();
    Change now = thing.to({});
    if (thing.topic == Topic::Class) {
        for (const ActionClass& entry : loadClasses(project))
            if (entry.id == thing.key) now = changeTo(entry);
    } else if (thing.topic == Topic::Label) {
        database.forEach("SELECT label, model FROM clips WHERE id = ?", {thing.clip},
                         [&](const auto& row) { now = labelChange(thing.clip, row.text(0), row.text(1)); });
    } else if (thing.topic == Topic::Interval) {
        database.forEach(
            "SELECT id, tier, label, begin_us, end_us, details, origin FROM intervals WHERE (id, clip) = (?, ?)",
            {thing.key, thing.clip}, [&](const auto& row) { now = changeTo(thing.clip, intervalOf(row)); });
    } else if (thing.topic == Topic::Placement) {
        database.forEach("SELECT offset_us, rate FROM streams WHERE (clip, role) = (?, ?)", {thing.clip, thing.key},
                         [&](const auto& row) {
                             now = changeTo(thing.clip, StreamInfo{.role = thing.key,
                                                                   .offsetUs = row.integer(0),
                                                                   .rate = row.value(1).toDouble()});
                         });
    } else {
        database.forEach("SELECT state FROM states WHERE topic = ? AND clip IS ? AND key IS ?",
                         {nameOf(thing.topic), thing.clip, thing.key},
                         [&](const auto& row) { now.state = row.json(0); });
    }
    return now;
}

void storeState(const Project& project, const Change& change, Origin origin) {
    Database& database = project.database();
    if (!change.clip.isEmpty() && !database.scalar("SELECT 1 FROM clips WHERE id = ?", {change.clip}).isValid())
        fail(u"The project has no clip %1."_s.arg(inQuotes(change.clip)));
    if (!change.classId().isEmpty() &&
        !database.scalar("SELECT 1 FROM classes WHERE id = ?", {change.classId()}).isValid())
        refuse(u"Its class has been removed. Bring that back first."_s);
    if (change.topic == Topic::Class && change.state.isEmpty()) {
        removeClass(database, change.key);
    } else if (change.topic == Topic::Class) {
        storeClass(project, change);
    } else if (change.topic == Topic::Label) {
        database.execute("UPDATE clips SET label = ?, model = ? WHERE id = ?",
                         {change.classId(), change.state[u"model"].toString(), change.clip});
    } else if (change.topic == Topic::Interval) {
        storeInterval(database, change, origin);
    } else if (change.topic == Topic::Placement) {
        const double rate = change.state[u"rate"].toDouble();
        if (!(rate >= 1e-3 && rate <= 1e3)) refuse(u"A stream's rate is from 0.001 to 1,000."_s);
        if (database.execute(
                "UPDATE streams SET offset_us = ?, rate = ? WHERE clip = ? AND ? IN (role, details ->> 'made_from')",
                {change.state[u"offset_us"].toInteger(), rate, change.clip, change.key}) == 0)
            refuse(u"The clip %1 has no stream %2."_s.arg(inQuotes(change.clip), inQuotes(change.key)));
    } else {
        if (change.topic == Topic::Tracks && !change.state.isEmpty() &&
            database.scalar("SELECT fingerprint FROM streams WHERE (clip, role) = (?, ?)",
                            {change.clip, change.state[u"stream"].toString()}) !=
                change.state[u"fingerprint"].toString())
            refuse(u"That correction was made on other tracks than the clip %1 has here."_s.arg(inQuotes(change.clip)));
        const QVariantList values{nameOf(change.topic), change.clip, change.key, change.state};
        if (change.state.isEmpty())
            database.execute("DELETE FROM states WHERE topic = ? AND clip IS ? AND key IS ?", values.first(3));
        else if (database.execute("UPDATE states SET state = ?4 WHERE topic = ?1 AND clip IS ?2 AND key IS ?3",
                                  values) == 0)
            database.execute("INSERT INTO states VALUES (?, ?, ?, ?)", values);
    }
}

QList<ActionClass> loadClasses(const Project& project) {
    QList<ActionClass> classes;
    project.database().forEach(
        "SELECT id, name, dataset, details FROM classes ORDER BY position", {}, [&](const auto& row) {
            ActionClass& entry = classes.emplaceBack(Change{Topic::Class, {}, row.text(0), row.json(3)}.actionClass());
            if (entry.mergedInto.isEmpty()) entry.name = row.text(1);
            entry.dataset = row.text(2);
        });
    return classes;
}

Changes loadStates(const Project& project, Topic topic) {
    Changes states;
    project.database().forEach(
        "SELECT clip, key, state FROM states WHERE topic = ? ORDER BY rowid", {nameOf(topic)},
        [&](const auto& row) { states << Change{topic, row.text(0), row.text(1), row.json(2)}; });
    return states;
}

QList<Field> loadFields(const Project& project) {
    QList<Field> fields;
    for (const Change& state : loadStates(project, Topic::Field))
        fields << state.field();
    return fields;
}

void forEachInterval(const Project& project, const std::function<void(const QString& clip, Interval)>& visit) {
    project.database().forEach(
        "SELECT id, tier, label, begin_us, end_us, details, origin, clip FROM intervals ORDER BY begin_us, end_us, id",
        {}, [&](const auto& row) { visit(row.text(7), intervalOf(row)); });
}

QList<Interval> loadIntervals(const Project& project, const QString& clipId) {
    QList<Interval> intervals;
    project.database().forEach("SELECT id, tier, label, begin_us, end_us, details, origin FROM intervals WHERE clip = "
                               "? ORDER BY begin_us, end_us, id",
                               {clipId}, [&](const auto& row) { intervals << intervalOf(row); });
    return intervals;
}

bool awaitsFrames(const Project& project) {
    return project.database().scalar("SELECT 1 FROM intervals WHERE details -> 'frames' IS NOT NULL LIMIT 1").isValid();
}

} // namespace kinelens
