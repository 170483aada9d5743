#include "core/store/edit_store.h"

namespace kinelens {
namespace {

/// The query selects rowid, and then every column.
QList<Edit> readEdits(const Project& project, const char* query, const QVariantList& values) {
    QList<Edit> edits;
    project.database().forEach(query, values, [&](const Database::Row& row) {
        edits << Edit{.number = row.integer(0),
                      .id = row.text(1),
                      .change = {topicNamed(row.text(2)), row.text(3), row.text(4), row.json(6)},
                      .before = row.json(5),
                      .author = row.text(7),
                      .time = row.text(8),
                      .origin = originNamed(row.text(9)),
                      .predictionShown = row.integer(10) != 0,
                      .replaces = row.text(11)};
    });
    return edits;
}

} // namespace

Changes applyChanges(const Project& project, const Changes& changes, Origin origin, bool predictionShown) {
    const QString author = currentAuthor(), now = timestamp();
    Changes undoing;
    if (changes.isEmpty()) return undoing;
    project.database().write([&] {
        for (const Change& change : changes) {
            const Change before = currentState(project, change);
            const Edit last = lastEdit(project, change).value_or(Edit());
            const bool confirms = change.topic == Topic::Label && origin == Origin::Person && !change.state.isEmpty() &&
                                  (last.origin != origin || last.author != author);
            storeState(project, change, origin);
            if (before.state == change.state && !confirms) continue;
            recordEdit(project, {.id = newUuid(),
                                 .change = change,
                                 .before = before.state,
                                 .author = author,
                                 .time = now,
                                 .origin = origin,
                                 .predictionShown = predictionShown,
                                 .replaces = last.id});
            undoing.prepend(before);
        }
    });
    return undoing;
}

void recordEdit(const Project& project, const Edit& edit) {
    const Change& change = edit.change;
    project.database().execute("INSERT OR IGNORE INTO edits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                               {edit.id, nameOf(change.topic), change.clip, change.key, edit.before, change.state,
                                edit.author, edit.time, nameOf(edit.origin), edit.predictionShown, edit.replaces});
}

std::optional<Edit> lastEdit(const Project& project, const Change& thing) {
    const QList<Edit> last = readEdits(
        project, "SELECT rowid, * FROM edits WHERE clip IS ? AND topic = ? AND key IS ? ORDER BY rowid DESC LIMIT 1",
        {thing.clip, nameOf(thing.topic), thing.key});
    return last.isEmpty() ? std::nullopt : std::optional(last.first());
}

Edit editNumbered(const Project& project, qint64 number) {
    const QList<Edit> found = readEdits(project, "SELECT rowid, * FROM edits WHERE rowid = ?", {number});
    if (found.isEmpty()) refuse(u"The history has no edit %1."_s.arg(number));
    return found.first();
}

QList<Edit> loadHistory(const Project& project, const QString& clipId, qint64 most) {
    if (clipId.isEmpty()) return readEdits(project, "SELECT rowid, * FROM edits ORDER BY rowid DESC LIMIT ?", {most});
    return readEdits(project,
                     "SELECT rowid, * FROM edits WHERE rowid IN (SELECT rowid FROM edits WHERE clip = ? ORDER BY rowid "
                     "DESC LIMIT ?) ORDER BY rowid DESC",
                     {clipId, most});
}

QString currentAuthor() {
    return qEnvironmentVariable("KINELENS_AUTHOR", qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME")));
}

} // namespace kinelens
