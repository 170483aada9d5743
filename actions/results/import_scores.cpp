#include "actions/results/import_scores.h"

#include "actions/annotations/class_edits.h"
#include "actions/results/column_classes.h"
#include "core/skeleton/recorded_skeletons.h"
#include "core/store/clip_store.h"
#include "core/store/label_store.h"
#include "core/store/run_store.h"

#include <QFileInfo>

namespace kinelens {
namespace {

/// Attention that cannot be laid on a clip's joints would be shown wrongly, or not at all.
void checkAttention(const ScoreFile& file, const QList<ScoreRow>& rows, const Catalog& catalog) {
    const qsizetype count = file.scores.jointAttention.values().empty() ? 0 : file.scores.jointAttention.shape().at(1);
    for (const ScoreRow& row : rows) {
        const StreamInfo* skeleton =
            catalog.indexOf(row.clip) < 0 ? nullptr : catalog.clip(row.clip).stream(skeletonKindName);
        if (const int joints = skeleton != nullptr ? layoutOf(skeleton->details).jointCount() : 1; count % joints != 0)
            fail(u"The attention has %1 on its last axis, and the clip %2 has %3."_s.arg(
                counted(count, u"joint"_s), inQuotes(row.clip), QString::number(joints)));
    }
}

struct ScoresPlan {
    ScoreFile file;
    ScoreRows joined;
    ColumnClasses columns;

    ScoresPlan(const Catalog& catalog, const ScoresRequest& request)
        : file(readScoreFile(request.file)), joined(joinRows(file, request.labels, request.split, catalog)),
          columns(classifyColumns(file, joined, request.classes, catalog)) {
        if (request.run.trimmed().isEmpty()) refuse(u"The run needs a name."_s);
        checkAttention(file, joined.rows, catalog);
        QStringList absent, &notes = columns.notes;
        for (const ScoreRow& row : std::as_const(joined.rows))
            if (catalog.indexOf(row.clip) < 0) absent << row.clip;
        if (joined.areNameless)
            notes
                << (absent.isEmpty()
                        ? u"The scores have no names, so they are taken to be of an earlier file's clips, %1 and so on, with their labels."_s
                        : u"The scores have no names, so they are the clips %1 and so on."_s)
                       .arg(joined.rows[0].clip);
        else if (!absent.isEmpty())
            notes << u"The project has no recording yet for %1: %2."_s.arg(counted(absent.size(), u"clip"_s),
                                                                           someOf(absent, 3));
        if (std::ranges::all_of(joined.rows, &QString::isEmpty, &ScoreRow::className))
            notes << u"Nothing gives the clips' labels, so there is no accuracy until they have some."_s;
        notes.prepend(summary());
    }

    QString summary() const {
        const ClassList& classes = columns.classes;
        QString text =
            u"%1 of %2 in %3"_s.arg(file.hadProbabilities ? u"Probabilities"_s : u"Logits"_s,
                                    counted(file.rows(), u"clip"_s), counted(file.classes(), u"class"_s, u"classes"_s));
        if (classes.dataset != nullptr) text += u" of "_s + classes.dataset->title;
        if (file.views > 1) text += u", each the mean of %1"_s.arg(counted(file.views, u"view"_s));
        if (!file.scores.features.values().empty()) text += u", with features"_s;
        if (!file.scores.jointAttention.values().empty() || !file.scores.frameAttention.values().empty())
            text += u", with attention"_s;
        return text + u". The columns are %1."_s.arg(someOf(classes.names, 3));
    }
};

} // namespace

QString describeScores(const Catalog& catalog, const ScoresRequest& request) {
    return ScoresPlan(catalog, request).columns.notes.join(u'\n');
}

void importScores(const Project& project, const ScoresRequest& request, JobContext& job) {
    job.report({.stage = u"Importing scores"_s});
    const Catalog catalog = loadCatalog(project);
    ScoresPlan plan(catalog, request);
    job.stopIfCancelled();
    project.database().write([&] {
        RunRecord record{.recipe = {.model = scoresModelName, .input = QFileInfo(request.file).fileName()},
                         .classes = plan.columns.classes.store(project),
                         .inputShape = {{u"files"_s, QJsonArray{QFileInfo(request.file).absoluteFilePath(),
                                                                QFileInfo(request.labels).absoluteFilePath()}}}};
        for (const auto& [number, name] : plan.columns.named.asKeyValueRange())
            applyChanges(project, classChanges(project, number, ClassPart::MergedInto, name), Origin::File);
        QHash<QString, QString> classIds;
        for (const ScoreRow& row : std::as_const(plan.joined.rows)) {
            addClip(project, row.clip, row.attributes);
            const qsizetype index = catalog.indexOf(row.clip);
            QString label = index < 0 ? QString() : catalog.clips()[index].label;
            if (label.isEmpty() && !row.className.isEmpty() && !lastEdit(project, {Topic::Label, row.clip})) {
                if (!classIds.contains(row.className)) classIds[row.className] = ensureClass(project, row.className).id;
                addImportedLabel(project, row.clip, label = classIds[row.className]);
            }
            record.samples << RunSample{.clip = row.clip, .part = Part::Test, .label = record.indexOfClass(label)};
            plan.file.scores.clips << row.clip;
        }
        StoredRun::createFinished(project, request.run, record, plan.file.scores);
    });
    for (const QString& note : std::as_const(plan.columns.notes))
        job.note(note);
}

} // namespace kinelens
