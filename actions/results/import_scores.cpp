#include "actions/results/import_scores.h"

#include "actions/results/run_classes.h"
#include "actions/results/score_rows.h"
#include "core/store/clip_store.h"
#include "core/store/label_store.h"
#include "core/store/run_store.h"

#include <QFileInfo>

namespace kinelens {
namespace {

/// -1 for a name, or for none.
qsizetype numberOf(const QString& label) {
    bool isNumber = false;
    const double number = label.toDouble(&isNumber);
    return isNumber && number >= 0 && number < 1e9 && number == std::floor(number) ? qRound(number) : -1;
}

/// The class that most of the clips with each number are known to have. Empty where none is.
QStringList classesByNumber(const QList<ScoreRow>& rows, qsizetype count) {
    QList<QMap<QString, int>> votes(count);
    for (const ScoreRow& row : rows)
        if (const qsizetype number = numberOf(row.given); number >= 0 && number < count && !row.className.isEmpty())
            ++votes[number][row.className];
    QStringList names;
    for (const QMap<QString, int>& tally : std::as_const(votes))
        names << (tally.isEmpty() ? QString() : std::max_element(tally.begin(), tally.end()).key());
    return names;
}

/// Without numbers to go by, the order must be the same in the project's list and in Python's sorted().
ClassList classesInOrder(QStringList named, qsizetype count, const Catalog& catalog) {
    named.removeDuplicates();
    QStringList listed = catalog.classNames();
    if (listed.size() != count) listed.removeIf([&](const QString& name) { return !named.contains(name); });
    QStringList sorted = listed.size() == count ? listed : named;
    sorted.sort();
    const bool areNumbers = std::ranges::all_of(named, [&](const QString& name) { return numberOf(name) >= 0; });
    if (areNumbers) return ClassList::numbered(count);
    if (sorted.size() != count || (listed.size() == count && listed != sorted))
        refuse(u"Nothing says which of the %1 is which class (%2). Give a file of the classes' names, in order."_s.arg(
            counted(count, u"column"_s), someOf(named)));
    return {sorted};
}

ClassList classesOf(const ScoreFile& file, const ScoreRows& joined, const ScoresRequest& request,
                    const Catalog& catalog) {
    const qsizetype count = file.classes();
    if (!request.classes.isEmpty()) return ClassList::named(request.classes, count);
    if (!file.classNames.isEmpty()) return {file.classNames};
    const QStringList known = classesByNumber(joined.rows, count);
    QStringList named;
    for (const ScoreRow& row : joined.rows)
        named << (row.className.isEmpty() && numberOf(row.given) < 0 ? row.given : row.className);
    named.removeAll(QString());
    named.removeDuplicates();
    const auto agrees = [&](const QStringList& names) {
        return names.size() == count &&
               std::ranges::equal(
                   known, names,
                   [](const QString& one, const QString& other) { return one.isEmpty() || one == other; }) &&
               std::ranges::all_of(named, [&](const QString& name) { return names.contains(name); });
    };
    if (const Dataset* dataset = joined.dataset) {
        QStringList used = dataset->classNames; // a model may have learned only some
        used.removeIf([&](const QString& name) { return !named.contains(name); });
        for (const QStringList& names : {dataset->classNames.mid(0, count), used})
            if (agrees(names)) return {names, dataset};
    }
    if (known.count(QString()) == count) return classesInOrder(named, count, catalog);
    if (agrees(catalog.classNames())) return {catalog.classNames()};
    ClassList list = ClassList::numbered(count);
    for (qsizetype number = 0; number < count; ++number)
        if (!known[number].isEmpty()) list.names[number] = known[number];
    if (QStringList(list.names).removeDuplicates() > 0)
        fail(u"The labels do not match those that the clips have: several numbers fall on one class, among %1."_s.arg(
            someOf(list.names, 10)));
    return list;
}

struct ScoresPlan {
    ScoreFile file;
    ScoreRows joined;
    ClassList classes;
    QStringList notes;

    ScoresPlan(const Catalog& catalog, const ScoresRequest& request)
        : file(readScoreFile(request.file)), joined(joinRows(file, request.labels, request.split, catalog)),
          classes(classesOf(file, joined, request, catalog)) {
        if (request.run.trimmed().isEmpty()) refuse(u"The run needs a name."_s);
        QStringList disputed, absent;
        for (ScoreRow& row : joined.rows) {
            const qsizetype number =
                classes.names.contains(row.given) && !file.classNames.isEmpty() ? -1 : numberOf(row.given);
            if (number >= file.classes())
                fail(u"The clip %1 has the label %2, and the scores have %3. Labels count from 0."_s.arg(
                    inQuotes(row.clip), row.given, counted(file.classes(), u"column"_s)));
            const QString given = row.given == u"-1" ? QString() : classes.names.value(number, row.given);
            if (!given.isEmpty() && !row.className.isEmpty() && given.compare(row.className, Qt::CaseInsensitive) != 0)
                disputed << u"%1 (%2, not %3)"_s.arg(row.clip, row.className, given);
            if (row.className.isEmpty()) row.className = given;
            if (catalog.indexOf(row.clip) < 0) absent << row.clip;
        }
        if (2 * disputed.size() > file.rows())
            fail(u"The labels do not match the clips' own: %1."_s.arg(someOf(disputed, 3)));
        if (!disputed.isEmpty())
            notes << u"Where the file's label differs, the clip's own stays: %1."_s.arg(someOf(disputed, 3));
        if (joined.areNameless)
            notes << u"The scores have no names, so they are the clips %1."_s.arg(
                someOf({joined.rows[0].clip, u"and so on"_s}));
        else if (!absent.isEmpty())
            notes << u"The project has no recording yet for %1: %2."_s.arg(counted(absent.size(), u"clip"_s),
                                                                           someOf(absent, 3));
        if (std::ranges::all_of(joined.rows, &QString::isEmpty, &ScoreRow::className))
            notes << u"Nothing gives the clips' labels, so there is no accuracy until they have some."_s;
    }

    QString summary() const {
        QString text =
            u"%1 of %2 in %3"_s.arg(file.hadProbabilities ? u"Probabilities"_s : u"Logits"_s,
                                    counted(file.rows(), u"clip"_s), counted(file.classes(), u"class"_s, u"classes"_s));
        if (classes.dataset != nullptr) text += u" of "_s + classes.dataset->title;
        if (!file.scores.features.values().empty()) text += u", with features"_s;
        if (!file.scores.jointAttention.values().empty() || !file.scores.frameAttention.values().empty())
            text += u", with attention"_s;
        return text + u". The columns are %1."_s.arg(someOf(classes.names, 3));
    }
};

} // namespace

QString describeScores(const Catalog& catalog, const ScoresRequest& request) {
    const ScoresPlan plan(catalog, request);
    return (QStringList{plan.summary()} + plan.notes).join(u'\n');
}

void importScores(const Project& project, const ScoresRequest& request, JobContext& job) {
    job.report({.stage = u"Importing scores"_s});
    const Catalog catalog = loadCatalog(project);
    ScoresPlan plan(catalog, request);
    job.stopIfCancelled();
    project.database().write([&] {
        RunRecord record{.recipe = {.model = scoresModelName, .input = QFileInfo(request.file).fileName()},
                         .classes = plan.classes.store(project)};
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
    for (const QString& note : QStringList{plan.summary()} + plan.notes)
        job.note(note);
}

} // namespace kinelens
