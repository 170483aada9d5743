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

ActionClass ensureClass(const Project& project, const QString& name, const QString& dataset) {
    ActionClass found;
    project.database().write([&] {
        found = findClass(project, name).value_or(ActionClass());
        if (!found.id.isEmpty()) return;
        const QString wanted = tidyName(name);
        project.database().forEach("SELECT key, before ->> 'name' FROM edits WHERE clip IS NULL AND topic = 'class' "
                                   "AND before IS NOT NULL ORDER BY rowid",
                                   {}, [&](const Database::Row& row) {
                                       if (row.text(1).compare(wanted, Qt::CaseInsensitive) == 0)
                                           found.id = row.text(0);
                                   });
        if (!found.id.isEmpty()) found = Catalog(loadClasses(project), {}).classOf(found.id);
        if (!found.id.isEmpty()) return;
        if (wanted.isEmpty()) refuse(u"A class needs a name."_s);
        found = {.id = newUuid(), .name = wanted, .dataset = dataset};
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
