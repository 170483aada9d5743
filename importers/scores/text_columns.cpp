#include "importers/scores/text_columns.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"
#include "importers/annotations/annotations.h"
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
            if (row[column] != QString::number(column - from + (row[from] == u"1" ? 1 : 0))) return false;
        return row.size() > from + 2;
    };
    return columnNamed(row, nameColumns + u' ' + labelColumns) >= 0 || !isNumber(rows, row.size() - 1) || countsUp(0) ||
           (row.first().isEmpty() && countsUp(1));
}

/// Without a word that all begin or end with, such as "p_". None if they only count the classes, as "A001" does.
QStringList classNamesIn(QStringList headings) {
    static const QString word = u"(p|pred|prob|probability|score|logit|class|c)"_s;
    static const QRegularExpression prefix(u"(?i)\\A%1[_ :]"_s.arg(word)), suffix(u"(?i)[_ ]%1\\z"_s.arg(word)),
        numbered(uR"(\A(\D*)(\d+)\z)"_s);
    for (const QRegularExpression& part : {prefix, prefix, suffix})
        if (headings.filter(part).size() == headings.size()) headings.replaceInStrings(part, {});
    const QRegularExpressionMatch first = numbered.match(headings.value(0));
    for (int number = first.captured(2).toInt(); const QString& heading : std::as_const(headings))
        if (const auto match = numbered.match(heading); !match.hasMatch() || match.captured(1) != first.captured(1) ||
                                                        first.captured(2).toInt() > 1 ||
                                                        match.captured(2).toInt() != number++)
            return headings;
    return {};
}

struct Column {
    QString heading;
    QStringList texts; ///< Until it has shown a fraction.
    std::vector<float> numbers;
    bool isText = false;
    bool hasFraction = false;
    qsizetype words = 0;
    QString complaint; ///< About the first of those.

    void add(const CsvRows& rows, qsizetype index) {
        if (!hasFraction) texts << rows.text(index);
        const std::optional<double> number = isText ? 0 : rows.tryNumber(index);
        if (!number && ++words == 1) complaint = attempt([&] { return rows.number(index); }).error().message;
        numbers.push_back(static_cast<float>(number.value_or(0)));
        hasFraction = hasFraction || (number && std::isfinite(*number) && *number != std::floor(*number));
    }

    /// Whole numbers among fractions count something else, unless they could be rounded probabilities.
    bool holdsScores(bool othersHaveFractions, bool othersFallShort) const {
        static const QRegularExpression derived(
            u"\\A((y_)?pred(iction|icted)?(_label|_class|_idx)?|top_?1|conf(idence)?|(is_)?correct|loss|index|unnamed:.*)\\z"_s);
        if (isText || keyOf(heading).contains(derived)) return false;
        return hasFraction || !othersHaveFractions || std::ranges::all_of(numbers, [&](float number) {
                   return number == 0 || (number == 1 && othersFallShort);
               });
    }
};

/// Whether the columns that have fractions could be probabilities, and leave most of some row to the others.
bool areProbabilitiesWithGaps(const std::vector<Column>& columns) {
    std::vector<float> sums(columns.front().numbers.size());
    for (const Column& column : columns | std::views::filter(&Column::hasFraction)) {
        if (std::ranges::min(column.numbers) < 0) return false;
        std::ranges::transform(sums, column.numbers, sums.begin(), std::plus());
    }
    return std::ranges::min(sums) < 0.1F && std::ranges::max(sums) < 1.1F;
}

/// NumPy writes its header as a comment.
QStringList findHeader(CsvRows& rows) {
    QStringList comment;
    const auto isTable = [&](const QStringList& row) {
        const bool isComment = row.value(0).startsWith(u'#');
        if (isComment) comment = row[0] == u"#" ? row.mid(1) : QStringList{row[0].mid(1).trimmed()} + row.mid(1);
        return row.size() > 1 && !isComment; // a title has one field
    };
    if (!rows.findHeader(isTable)) fail(u"It has no table of scores."_s);
    QStringList first = rows.texts();
    if (!isHeader(rows)) return comment.size() == first.size() ? comment : QStringList();
    if (!rows.advance()) fail(u"It has a header, and no scores."_s);
    return first;
}

std::vector<Column> readColumns(CsvRows& rows, const QStringList& header) {
    std::vector<Column> columns(header.isEmpty() ? rows.texts().size() : header.size());
    for (qsizetype index = 0; index < header.size(); ++index) {
        columns[index].heading = header[index].isEmpty() ? u"index"_s : header[index];
        columns[index].isText = columnNamed({header[index]}, nameColumns + u' ' + labelColumns) == 0;
    }
    for (bool more = true; more; more = rows.advance()) {
        if (isFooter(rows.text(0))) continue;
        rows.requireSize(std::ssize(columns));
        for (qsizetype index = 0; index < std::ssize(columns); ++index)
            columns[index].add(rows, index);
    }
    if (columns.front().numbers.empty()) fail(u"It has a header, and no scores."_s);
    for (Column& column : columns) {
        if (column.words > 0 && column.hasFraction) fail(column.complaint);
        column.isText = column.isText || column.words > 0;
    }
    return columns;
}

} // namespace

FileColumns readScoreTable(const QString& path) {
    CsvRows rows(readText(path), CsvRows::Spaces::MayPart);
    const QStringList header = findHeader(rows);
    const std::vector<Column> all = readColumns(rows, header);
    const qsizetype count = std::ssize(all.front().numbers);
    const bool haveFractions = std::ranges::count(all, true, &Column::hasFraction) > 1;
    const bool fallShort = areProbabilitiesWithGaps(all);
    FileColumns columns{u"csv"_s};
    QStringList headings;
    std::vector<const Column*> scores;
    for (const Column& column : all) {
        const bool isDistinct = QStringList(column.texts).removeDuplicates() == 0, isFirst = &column == all.data();
        if (column.holdsScores(haveFractions, fallShort)) {
            scores.push_back(&column);
            headings << column.heading;
        } else if (columnNamed({column.heading}, nameColumns + u' ' + labelColumns) == 0) {
            columns.byName[keyOf(column.heading)] = column.texts;
        } else if (isFirst && isDistinct && column.isText) {
            columns.byName[u"path"_s] = column.texts; // which any column with a heading for names comes before
        } else if (header.isEmpty() && !column.hasFraction) {
            columns.byName[isFirst && isDistinct ? u"names"_s : u"labels"_s] = column.texts;
        } else if (!isDistinct && !column.hasFraction &&
                   !keyOf(column.heading).contains(QRegularExpression(u"pred|correct|top|\\W|^$"_s))) {
            columns.attributes[keyOf(column.heading)] = column.texts;
        }
    }
    Array values = Array::filled({count, std::ssize(scores)});
    for (std::size_t at = 0; at < values.values().size(); ++at)
        values.values()[at] = scores[at % scores.size()]->numbers[at / scores.size()];
    columns.byName[u"scores"_s] = std::move(values);
    if (!header.isEmpty()) columns.byName[u"classes"_s] = classNamesIn(headings);
    return columns;
}

FileColumns readListTable(const QString& path) {
    static const QRegularExpression numbered(uR"(\A(.*?)(?:\s+\d+)?\s+(\d+)\z)"_s);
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
