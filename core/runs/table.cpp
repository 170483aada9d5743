#include "core/runs/table.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"

#include <QFileInfo>
#include <QJsonArray>

namespace kinelens {
namespace {

QString latexOf(const QString& text) {
    static const QHash<QChar, QString> words{{u'\\', u"textbackslash"_s},  {u'~', u"textasciitilde"_s},
                                             {u'^', u"textasciicircum"_s}, {u'<', u"textless"_s},
                                             {u'>', u"textgreater"_s},     {u'|', u"textbar"_s}};
    QString safe;
    for (const QChar letter : text.simplified())
        if (words.contains(letter))
            safe += u'\\' + words[letter] + u"{}"_s;
        else if (u"[]*"_s.contains(letter)) // after the end of a row these would be read as its options
            safe += u'{' + QString(letter) + u'}';
        else
            safe += u"&%$#_{}"_s.contains(letter) ? u'\\' + QString(letter) : QString(letter);
    return safe;
}

} // namespace

Table Table::ofTexts(const QString& title, QList<QStringList> texts) {
    Table table{.title = title};
    for (const QString& name : texts.takeFirst())
        table.columns << Column{name};
    for (const QStringList& row : std::as_const(texts))
        table.rows << Row{{row.begin(), row.end()}};
    return table;
}

QString Table::text(qsizetype row, qsizetype column) const {
    const QVariant cell = rows.at(row).cells.value(column);
    if (!cell.isValid()) return {};
    switch (columns.at(column).unit) {
    case Unit::Share:
        return percent(cell.toDouble());
    case Unit::Number:
        return QString::number(cell.toDouble(), 'f', 3);
    case Unit::Chance:
        return QString::number(cell.toDouble(), 'g', 2);
    default:
        return cell.toString();
    }
}

QList<QStringList> Table::texts() const {
    QList<QStringList> all(rows.size() + 1);
    for (qsizetype column = 0; column < columns.size(); ++column) {
        all[0] << columns[column].name;
        for (qsizetype row = 0; row < rows.size(); ++row)
            all[row + 1] << text(row, column);
    }
    return all;
}

QByteArray Table::toCsv() const {
    QStringList header;
    for (const Column& column : columns)
        header << column.name;
    QString text = csvLine(header);
    for (const Row& row : rows) {
        QStringList fields;
        for (const Column& column : columns) {
            const QString cell = row.cells.value(fields.size()).toString();
            fields << (column.unit == Unit::Text ? csvField(cell) : cell);
        }
        text += fields.join(u',') + u'\n';
    }
    return text.toUtf8();
}

QByteArray Table::toLatex() const {
    QString alignments, body;
    for (const Column& column : columns)
        alignments += column.unit == Unit::Text ? u'l' : u'r';
    for (QStringList row : texts()) {
        std::ranges::transform(row, row.begin(), latexOf);
        body += row.join(u" & ") + (body.isEmpty() ? u" \\\\\n\\midrule\n"_s : u" \\\\\n"_s);
    }
    return u"% Needs \\usepackage{booktabs}.\n\\begin{table}\n\\centering\n\\caption{%1}\n\\begin{tabular}{%2}\n"
           u"\\toprule\n%3\\bottomrule\n\\end{tabular}\n\\end{table}\n"_s
               .arg(latexOf(title + u". "_s + note), alignments, body)
               .toUtf8();
}

QJsonObject Table::toJson() const {
    QJsonArray records;
    for (const Row& row : rows) {
        QJsonObject record;
        for (qsizetype column = 0; column < columns.size(); ++column)
            record[columns[column].name] = QJsonValue::fromVariant(row.cells.value(column));
        records << record;
    }
    return {{u"title"_s, title}, {u"note"_s, note}, {u"rows"_s, records}};
}

void Table::save(const QString& path) const {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix != u"csv" && suffix != u"tex") refuse(u"A table goes into a .csv or a .tex file, not %1."_s.arg(path));
    writeFile(path, suffix == u"csv" ? toCsv() : toLatex());
}

} // namespace kinelens
