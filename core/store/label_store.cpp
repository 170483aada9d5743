#include "core/store/label_store.h"

namespace kinelens {

QString tidyName(const QString& name) {
    static const QRegularExpression controls(uR"(\x1B\[[\d;]*m|\p{Cc})"_s);
    return name.simplified().remove(controls).normalized(QString::NormalizationForm_C);
}

std::optional<ActionClass> findClass(const Project& project, const QString& name) {
    const QString wanted = tidyName(name);
    for (const ActionClass& entry : loadClasses(project))
        if (entry.mergedInto.isEmpty() && entry.name.compare(wanted, Qt::CaseInsensitive) == 0) return entry;
    return {};
}

std::optional<ActionClass> findClassEverNamed(const Project& project, const QString& name) {
    if (auto found = findClass(project, name)) return found;
    const QString wanted = tidyName(name);
    QString id;
    project.database().forEach("SELECT key, before ->> 'name' FROM edits WHERE clip IS NULL AND topic = 'class' "
                               "AND before IS NOT NULL ORDER BY rowid",
                               {}, [&](const Database::Row& row) {
                                   if (row.text(1).compare(wanted, Qt::CaseInsensitive) == 0) id = row.text(0);
                               });
    const ActionClass now = id.isEmpty() ? ActionClass() : Catalog(loadClasses(project), {}).classOf(id);
    return now.id.isEmpty() ? std::nullopt : std::optional(now);
}

ActionClass ensureClass(const Project& project, const QString& name, const QString& dataset) {
    ActionClass found;
    project.database().write([&] {
        found = findClassEverNamed(project, name).value_or(ActionClass());
        if (!found.id.isEmpty()) return;
        if (tidyName(name).isEmpty()) refuse(u"A class needs a name."_s);
        found = {.id = newUuid(), .name = tidyName(name), .dataset = dataset};
        applyChanges(project, {changeTo(found)}, Origin::File);
    });
    return found;
}

void addImportedLabel(const Project& project, const QString& clipId, const QString& classId) {
    project.database().write([&] {
        project.database().execute("UPDATE clips SET imported_label = ? WHERE id = ?", {classId, clipId});
        applyChanges(project, {labelChange(clipId, classId)}, Origin::File);
    });
}

} // namespace kinelens
