#include "core/store/label_store.h"

namespace kinelens {
namespace {

const QStringList& originNames() {
    static const QStringList names{u"file"_s, u"person"_s, u"model"_s};
    return names;
}

} // namespace

QList<ActionClass> loadClasses(const Project& project) {
    QList<ActionClass> classes;
    project.database().forEach("SELECT id, name, dataset FROM classes ORDER BY position", {}, [&](const auto& row) {
        classes << ActionClass{.id = row.text(0), .name = row.text(1), .dataset = row.text(2)};
    });
    return classes;
}

ActionClass ensureClass(const Project& project, const QString& name, const QString& dataset) {
    ActionClass wanted{
        .id = newUuid(), .name = name.simplified().normalized(QString::NormalizationForm_C), .dataset = dataset};
    if (wanted.name.isEmpty()) refuse(u"A class needs a name."_s);
    project.database().write([&] {
        const QList<ActionClass> classes = loadClasses(project);
        const auto known = std::ranges::find_if(classes, [&](const ActionClass& entry) {
            return entry.name.compare(wanted.name, Qt::CaseInsensitive) == 0;
        });
        if (known != classes.end())
            wanted = *known;
        else
            project.database().execute("INSERT INTO classes VALUES (?, ?, ?, ?)",
                                       {wanted.id, wanted.name, classes.size(), dataset});
    });
    return wanted;
}

QString appendEdit(const Project& project, const Edit& edit) {
    Database& database = project.database();
    QString before;
    database.write([&] {
        std::optional<QString> replaced;
        database.forEach("SELECT label, last_edit FROM clips WHERE id = ?", {edit.clip}, [&](const auto& row) {
            before = row.text(0);
            replaced = row.text(1);
        });
        if (!replaced) fail(u"The project has no clip %1."_s.arg(inQuotes(edit.clip)));
        if (before == edit.label) return;
        const QString id = newUuid();
        database.execute("INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                         {id, edit.clip, edit.label, edit.author, timestamp(),
                          originNames().at(static_cast<qsizetype>(edit.origin)), edit.predictionShown, *replaced});
        database.execute("UPDATE clips SET label = ?, last_edit = ? WHERE id = ?", {edit.label, id, edit.clip});
    });
    return before;
}

bool hasEdits(const Project& project, const QString& clipId) {
    return project.database().scalar("SELECT last_edit FROM clips WHERE id = ?", {clipId}).isValid();
}

void addImportedLabel(const Project& project, const QString& clipId, const QString& classId) {
    project.database().write([&] {
        project.database().execute("UPDATE clips SET imported_label = ? WHERE id = ?", {classId, clipId});
        appendEdit(project, {.clip = clipId, .label = classId, .author = currentAuthor(), .origin = Origin::File});
    });
}

QList<Edit> loadHistory(const Project& project, const QString& clipId) {
    QList<Edit> edits;
    project.database().forEach(
        "SELECT id, label, author, time, origin, prediction_shown, replaces FROM edits WHERE clip = ? ORDER BY rowid",
        {clipId}, [&](const auto& row) {
            edits << Edit{.id = row.text(0),
                          .clip = clipId,
                          .label = row.text(1),
                          .author = row.text(2),
                          .time = QDateTime::fromString(row.text(3), Qt::ISODateWithMs),
                          .origin = static_cast<Origin>(std::max<qsizetype>(0, originNames().indexOf(row.text(4)))),
                          .predictionShown = row.integer(5) != 0,
                          .replaces = row.text(6)};
        });
    return edits;
}

QString currentAuthor() {
    return qEnvironmentVariable("KINELENS_AUTHOR", qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME")));
}

} // namespace kinelens
