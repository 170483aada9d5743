#include "importers/scores/text_columns.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"
#include "importers/containers/csv_rows.h"

namespace kinelens {
namespace {

QString keyOf(const QString& heading) {
    return heading.simplified().toLower().replace(u' ', u'_');
}

qsizetype columnNamed(const QStringList& header, const QString& names) {
    for (const QString& name : names.split(u' '))
        for (qsizetype column = 0; column < header.size(); ++column)
            if (keyOf(header[column]) == name) return column;
    return -1;
}

bool isNumber(const CsvRows& rows, qsizetype column) {
    return !std::isnan(rows.tryNumber(column).value_or(std::nan("")));
}

/// pandas heads its columns 0, 1, 2.
bool isHeader(const CsvRows& rows) {
    const QStringList row = rows.texts();
    const auto countsUp = [&](qsizetype from) {
        for (qsizetype column = from; column < row.size(); ++column)
            if (row[column] != QString::number(column - from)) return false;
        return row.size() > from + 2;
    };
    return columnNamed(row, nameColumns + u' ' + labelColumns) >= 0 || !isNumber(rows, row.size() - 1) || countsUp(0) ||
           (row.first().isEmpty() && countsUp(1));
}

/// Without a beginning that all share, such as "p_". None if they only number the classes.
QStringList classNamesIn(QStringList headings) {
    static const QRegularExpression prefix(u"(?i)\\A(p|prob|probability|score|logit|class|c)([_ :]|(?=\\d))"_s),
        number(uR"(\A\d+\z)"_s);
    if (headings.filter(prefix).size() == headings.size()) headings.replaceInStrings(prefix, {});
    return headings.filter(number).size() == headings.size() && headings.first().toInt() == 0 ? QStringList()
                                                                                              : headings;
}

} // namespace

FileColumns readScoreTable(const QString& path) {
    CsvRows rows(readText(path), CsvRows::Spaces::MayPart);
    QStringList header;
    // A title or a comment has one field.
    if (!rows.findHeader([](const QStringList& row) { return row.size() > 1 && !row[0].startsWith(u'#'); }))
        fail(u"It has no table of scores."_s);
    if (isHeader(rows)) header = rows.texts();
    if (!header.isEmpty() && !rows.advance()) fail(u"It has a header, and no scores."_s);
    const qsizetype width = header.isEmpty() ? rows.texts().size() : header.size();
    qsizetype name = columnNamed(header, nameColumns);
    const qsizetype label = columnNamed(header, labelColumns);
    if (name < 0 && label != 0 && !isNumber(rows, 0)) name = 0;

    static const QRegularExpression derived(
        u"\\A(|pred|prediction|predicted(_label|_class)?|confidence|correct|index)\\z"_s);
    QList<qsizetype> scoreColumns;
    QStringList headings, names, labels;
    for (qsizetype column = 0; column < width; ++column)
        if (column != name && column != label && (header.isEmpty() || !keyOf(header[column]).contains(derived))) {
            scoreColumns << column;
            headings << header.value(column);
        }
    std::vector<float> values;
    for (bool more = true; more; more = rows.advance()) {
        rows.requireSize(width);
        names << rows.text(name);
        labels << rows.text(label);
        for (const qsizetype column : std::as_const(scoreColumns))
            values.push_back(static_cast<float>(rows.number(column)));
    }
    FileColumns columns{u"csv"_s, {{u"scores"_s, Array({names.size(), scoreColumns.size()}, std::move(values))}}};
    if (name >= 0) columns.byName[u"names"_s] = names;
    if (label >= 0) columns.byName[u"labels"_s] = labels;
    if (!header.isEmpty() && !headings.isEmpty()) columns.byName[u"classes"_s] = classNamesIn(headings);
    return columns;
}

FileColumns readListTable(const QString& path) {
    static const QRegularExpression numbered(uR"(\A(.*?)(?:\s+\d+)?\s+(\d+)\z)"_s), number(uR"(\A\d+\z)"_s);
    CsvRows rows(readText(path));
    QStringList names, labels;
    qsizetype name = 0, label = 1;
    for (bool isFirst = true; rows.advance();) {
        const QStringList row = rows.texts();
        if (rows.startsWith('#')) continue;
        if (std::exchange(isFirst, false) && columnNamed(row, nameColumns + u' ' + labelColumns) >= 0) {
            name = columnNamed(row, nameColumns);
            label = columnNamed(row, labelColumns);
            continue;
        }
        // MMAction2's lists part a path, perhaps its frames, and its label by spaces.
        const QRegularExpressionMatch parts = numbered.match(row.size() == 1 && label == 1 ? row[0] : QString());
        names << (parts.hasMatch() ? parts.captured(1) : row.value(name));
        labels << (parts.hasMatch() ? parts.captured(2) : row.value(label));
    }
    const auto isBlank = [](const QStringList& texts) { return std::ranges::all_of(texts, &QString::isEmpty); };
    // Numbers alone are labels if any comes twice.
    if (isBlank(labels) && names.filter(number).size() == names.size() && QStringList(names).removeDuplicates() > 0)
        std::swap(names, labels);
    FileColumns columns{.format = u"list"_s};
    if (!isBlank(names)) columns.byName[u"names"_s] = names;
    if (!isBlank(labels)) columns.byName[u"labels"_s] = labels;
    return columns;
}

QStringList readClassList(const QString& path) {
    static const QRegularExpression number(uR"(\A\d+[.:,;]?[\s,;]+(?=\S))"_s), around(uR"(\A"|"?[,;]*\z)"_s);
    QStringList names;
    for (const QString& line : QString::fromUtf8(readText(path)).split(QRegularExpression(u"[\r\n]"_s)))
        if (const QString name = line.trimmed(); !name.isEmpty() && !name.startsWith(u'#')) names << name;
    if (!names.isEmpty() &&
        names.first().contains(QRegularExpression(uR"((?i)\A(\w+[,;\t])?(class|label|name)s?\z)"_s)))
        names.removeFirst();
    if (names.filter(number).size() == names.size()) names.replaceInStrings(number, {});
    return names.replaceInStrings(around, {});
}

} // namespace kinelens
