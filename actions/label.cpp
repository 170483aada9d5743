#include "actions/label.h"

#include "core/store/label_store.h"

namespace kinelens {

LabelResult labelClips(const Project& project, const QStringList& clips, const QString& className,
                       bool predictionShown) {
    LabelResult result;
    project.database().write([&] {
        if (!className.trimmed().isEmpty()) {
            const qsizetype known = loadClasses(project).size();
            result.actionClass = ensureClass(project, className);
            result.classIsNew = loadClasses(project).size() > known;
        }
        QList<LabelChange> changes;
        for (const QString& clip : clips)
            changes << LabelChange{.clip = clip, .classId = result.actionClass.id};
        result.before = applyLabels(project, changes, predictionShown);
    });
    return result;
}

QList<LabelChange> applyLabels(const Project& project, const QList<LabelChange>& changes, bool predictionShown) {
    QList<LabelChange> before;
    project.database().write([&] {
        for (const auto& [clip, classId] : changes)
            before << LabelChange{
                .clip = clip,
                .classId = appendEdit(
                    project,
                    {.clip = clip, .label = classId, .author = currentAuthor(), .predictionShown = predictionShown})};
    });
    return before;
}

} // namespace kinelens
