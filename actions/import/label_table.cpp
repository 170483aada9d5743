#include "actions/import/label_table.h"

#include "core/catalog.h"
#include "core/files.h"
#include "core/query/clip_fields.h"
#include "importers/containers/csv_rows.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace kinelens {
namespace {

struct Table {
    QStringList header;
    qsizetype key = -1;
    qsizetype label = -1;
    QHash<QString, QStringList> rows;
};

/// Windows writes backslashes, and macOS decomposes accents.
QString keyOf(QString name) {
    return name.replace(u'\\', u'/').normalized(QString::NormalizationForm_C);
}

Table readTable(const QString& path) {
    CsvRows rows(readText(path));
    Table table;
    const auto takeHeader = [&](const QStringList& row) {
        table.header.clear();
        for (const QString& name : row)
            table.header << name.toLower().simplified().replace(u' ', u'_');
        table.key = table.header.indexOf(QRegularExpression(u"id|clip|clip_id|file|file_?name|path|name|video"_s));
        table.label = table.header.indexOf(QRegularExpression(u"label|class|action"_s));
        return table.key >= 0 && table.label >= 0;
    };
    if (!rows.findHeader(takeHeader)) fail(u"Its header must name a column id or file, and one label or class."_s);
    while (rows.advance()) {
        QStringList row = rows.texts();
        if (row.size() > table.header.size()) rows.requireSize(table.header.size());
        row.resize(table.header.size());
        const QString key = keyOf(row[table.key]);
        if (table.rows.value(key, row) != row)
            rows.reject(u"%1 is listed before, with other values"_s.arg(inQuotes(key)));
        table.rows.insert(key, row);
    }
    return table;
}

} // namespace

void applyLabelTable(FoundFiles& found, const QString& path) {
    const Result<Table> table = attempt([&] { return readTable(path); });
    if (!table) refuse(path + u": "_s + table.error().message);
    QStringList unlisted;
    for (FoundFile& file : found.files) {
        QStringList row;
        for (const QString& key : {file.path, file.relativePath, withoutExtension(file.relativePath),
                                   QFileInfo(file.path).fileName(), file.name})
            if (row.isEmpty()) row = table->rows.value(keyOf(key));
        if (row.isEmpty()) unlisted << file.relativePath;
        for (qsizetype column = 0; column < row.size(); ++column) {
            const QString& name = table->header[column];
            if (column == table->key || row[column].isEmpty() || name.isEmpty()) continue;
            if (column == table->label) {
                file.className = row[column];
                file.classFromDataset = file.classFromDataset && file.dataset->classNames.contains(file.className);
            } else if (!builtInFieldNames().contains(name)) {
                file.attributes[name] = attributeValue(row[column]);
            }
        }
    }
    if (unlisted.isEmpty()) return;
    if (unlisted.size() == found.files.size())
        refuse(u"%1 lists none of the recordings. One of them is %2."_s.arg(path, unlisted.first()));
    found.notes << u"The table of labels does not list %1: %2."_s.arg(counted(unlisted.size(), u"recording"_s),
                                                                      someOf(unlisted));
}

} // namespace kinelens
