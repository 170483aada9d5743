#include "actions/results/column_classes.h"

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
        names << (tally.isEmpty() ? QString() : std::ranges::max_element(tally).key());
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

ClassList inferClasses(qsizetype count, const ScoreRows& joined, const Catalog& catalog) {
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

qsizetype bestColumn(const ScoreFile& file, qsizetype row) {
    const auto scores = file.scores.logits.row(row);
    return std::ranges::max_element(scores) - scores.begin();
}

/// Makes each given label the number of its column, from 0, where it can be. Returns whether they counted from 1.
bool numberLabels(const ScoreFile& file, QList<ScoreRow>& rows) {
    static const QRegularExpression none(uR"((?i)\A(-[\d.e+]+|nan)\z)"_s);
    const auto columnOf = [&](const ScoreRow& row) {
        return file.classNames.indexOf(row.given, 0, Qt::CaseInsensitive);
    };
    for (ScoreRow& row : rows)
        row.given.remove(none);
    const bool areNames =
        std::ranges::all_of(rows, [&](const ScoreRow& row) { return numberOf(row.given) < 0 || columnOf(row) >= 0; });
    qsizetype least = 1, most = 0, gain = 0, labelled = 0;
    for (qsizetype index = 0; index < rows.size(); ++index) {
        ScoreRow& row = rows[index];
        if (areNames && columnOf(row) >= 0) row.given = QString::number(columnOf(row));
        const qsizetype number = numberOf(row.given), best = bestColumn(file, index);
        if (number < 0) continue;
        least = std::min(least, number);
        most = std::max(most, number);
        gain += (best == number - 1 ? 1 : 0) - (best == number ? 1 : 0);
        ++labelled;
    }
    const bool countFromOne = !areNames && least == 1 && (most == file.classes() || (gain >= 5 && 4 * gain > labelled));
    for (ScoreRow& row : rows) {
        const qsizetype number = numberOf(row.given) - (countFromOne ? 1 : 0);
        if (number >= file.classes())
            fail(u"The clip %1 has the label %2, and the scores have only %3."_s.arg(
                inQuotes(row.clip), row.given, counted(file.classes(), u"column"_s)));
        if (number >= 0) row.given = QString::number(number);
    }
    return countFromOne;
}

/// Not if the clips have classes that they lack, while they have names that the project and the data set lack.
bool areTheClipsClasses(const QStringList& names, const ScoreRows& joined, const Catalog& catalog) {
    const QStringList known =
        catalog.classNames() + (joined.dataset != nullptr ? joined.dataset->classNames : QStringList());
    return std::ranges::all_of(names, [&](const QString& name) { return known.contains(name, Qt::CaseInsensitive); }) ||
           std::ranges::all_of(joined.rows, [&](const ScoreRow& row) {
               return row.className.isEmpty() || names.contains(row.className, Qt::CaseInsensitive);
           });
}

/// Even a poor model gains little when its columns are dealt out afresh, each to the class that it is most often given
/// to.
void checkOrder(const ScoreFile& file, const QList<ScoreRow>& rows, const QStringList& names) {
    QMap<std::pair<qsizetype, QString>, qsizetype> counts;
    qsizetype right = 0, labelled = 0, best = 0;
    for (qsizetype index = 0; index < rows.size(); ++index)
        if (const QString& label = rows[index].className; !label.isEmpty()) {
            const qsizetype column = bestColumn(file, index);
            ++counts[{column, label}];
            right += names[column].compare(label, Qt::CaseInsensitive) == 0 ? 1 : 0;
            ++labelled;
        }
    auto cells = counts.keys();
    std::ranges::stable_sort(cells, std::greater(), [&](const auto& cell) { return counts[cell]; });
    QStringList order(names.size(), u"?"_s);
    for (const auto& [column, label] : std::as_const(cells))
        if (const qsizetype count = counts[{column, label}];
            count >= 3 && order[column] == u"?" && !order.contains(label)) {
            order[column] = label;
            best += count;
        }
    if (best - right >= 10 && 4 * (best - right) > labelled)
        refuse(u"With the columns as %1, only %2 of %3 would be right. They look more like %4. Give a file of the "
               u"classes' "
               u"names, in order."_s.arg(someOf(names), QString::number(right), counted(labelled, u"clip"_s),
                                         someOf(order)));
}

} // namespace

ColumnClasses classifyColumns(const ScoreFile& file, ScoreRows& joined, const QString& source, const Catalog& catalog) {
    ColumnClasses found;
    if (numberLabels(file, joined.rows)) found.notes << u"The labels are taken to count from 1."_s;
    ClassList given = source.isEmpty() ? ClassList{file.classNames} : ClassList::named(source, file.classes());
    for (ScoreRow& row : joined.rows)
        if (const QString name = given.names.value(numberOf(row.className));
            !name.isEmpty() && !given.names.contains(row.className) &&
            (row.given.isEmpty() || row.given == row.className))
            found.named[std::exchange(row.className, name)] = name;
    if (source.isEmpty() && !given.names.isEmpty() && !areTheClipsClasses(given.names, joined, catalog))
        found.notes << u"The file's names for its columns (%1) are not those of the clips' classes, which are used."_s
                           .arg(someOf(std::exchange(given.names, {}), 3));
    found.classes = given.names.isEmpty() ? inferClasses(file.classes(), joined, catalog) : given;

    QStringList disputed, unknown;
    for (ScoreRow& row : joined.rows) {
        const QString label = found.classes.names.value(numberOf(row.given), row.given);
        if (!label.isEmpty() && !row.className.isEmpty() && label.compare(row.className, Qt::CaseInsensitive) != 0)
            disputed << u"%1 (%2, not %3)"_s.arg(row.clip, row.className, label);
        if (row.className.isEmpty()) row.className = label;
        if (!row.className.isEmpty() && !unknown.contains(row.className) &&
            !found.classes.names.contains(row.className, Qt::CaseInsensitive))
            unknown << row.className;
    }
    if (2 * disputed.size() > file.rows())
        fail(u"The labels do not match the clips' own: %1. If these are other clips, import them into a new project."_s
                 .arg(someOf(disputed, 3)));
    if (!disputed.isEmpty())
        found.notes << u"Where the file's label differs, the clip's own stays: %1."_s.arg(someOf(disputed, 3));
    if (!unknown.isEmpty())
        found.notes << u"These labels are no column's, so their clips count as wrong: %1."_s.arg(someOf(unknown));
    if (source.isEmpty()) checkOrder(file, joined.rows, found.classes.names);
    return found;
}

} // namespace kinelens
