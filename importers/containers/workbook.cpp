#include "importers/containers/workbook.h"

#include "core/result.h"
#include "core/text.h"
#include "importers/containers/xml.h"
#include "importers/containers/zip_archive.h"

namespace kinelens {
namespace {

constexpr qsizetype mostColumns = 16'384;

class Workbook {
public:
    explicit Workbook(const QString& path) : parts_(readZip(path, {})) {
        if (!parts_.contains(u"xl/workbook.xml"_s)) fail(u"It is not an Excel workbook."_s);
        for (const QDomElement& item : childrenOf(rootOf(u"xl/sharedStrings.xml"_s), u"si"_s))
            shared_ << textOf(item);
        readStyles();
    }

    QList<QByteArray> sheets() const {
        QList<QByteArray> all;
        for (const QDomElement& sheet : childrenOf(rootOf(u"xl/workbook.xml"_s).firstChildElement(u"sheets"_s)))
            for (const QDomElement& link : childrenOf(rootOf(u"xl/_rels/workbook.xml.rels"_s)))
                if (link.attribute(u"Id"_s) == sheet.attribute(u"r:id"_s) &&
                    sheet.attribute(u"state"_s, u"visible"_s) == u"visible") {
                    const QString target = link.attribute(u"Target"_s);
                    all << tableOf(rootOf(target.startsWith(u'/') ? target.mid(1) : u"xl/"_s + target));
                }
        return all;
    }

private:
    QDomElement rootOf(const QString& part) const {
        if (!parts_.contains(part)) return {};
        return documents_.emplaceBack(parseXml(parts_[part])).documentElement();
    }

    /// Without the phonetic readings that Japanese text carries.
    static QString textOf(const QDomElement& item) {
        QString text;
        for (const QDomElement& piece : childrenOf(item))
            if (piece.tagName() != u"rPh") text += piece.text();
        return text;
    }

    static qsizetype columnOf(const QDomElement& cell) {
        qsizetype column = 0;
        for (const QChar letter : cell.attribute(u"r"_s).left(3))
            if (letter.isUpper()) column = 26 * column + letter.unicode() - u'A' + 1;
        return std::clamp<qsizetype>(column - 1, 0, mostColumns);
    }

    void readStyles() {
        static const QRegularExpression time(u"h+\\]?:m|m\\]?:s"_s, QRegularExpression::CaseInsensitiveOption);
        const QDomElement styles = rootOf(u"xl/styles.xml"_s);
        QSet<int> times{18, 19, 20, 21, 45, 46, 47};
        for (const QDomElement& format : childrenOf(styles.firstChildElement(u"numFmts"_s)))
            if (const QString code = format.attribute(u"formatCode"_s);
                code.contains(time) && !code.contains(u'y', Qt::CaseInsensitive))
                times << format.attribute(u"numFmtId"_s).toInt();
        for (const QDomElement& style : childrenOf(styles.firstChildElement(u"cellXfs"_s)))
            showsTime_ << times.contains(style.attribute(u"numFmtId"_s).toInt());
    }

    /// A cell that is merged downwards gives its value to each of its rows.
    QByteArray tableOf(const QDomElement& sheet) const {
        QHash<QString, int> lastRows;
        for (const QDomElement& merged : childrenOf(sheet.firstChildElement(u"mergeCells"_s)))
            lastRows[merged.attribute(u"ref"_s).section(u':', 0, 0)] =
                merged.attribute(u"ref"_s).section(u':', 1).remove(QRegularExpression(u"[A-Z]"_s)).toInt();
        QMap<qsizetype, std::pair<QString, int>> carried; // by column, with its last row
        QString text;
        qint64 line = 0;
        for (const QDomElement& row : childrenOf(sheet.firstChildElement(u"sheetData"_s))) {
            // Empty rows are left out of the file, and errors should name the row that the user sees.
            for (++line; line < std::min(row.attribute(u"r"_s).toInt(), 1 << 20); ++line)
                text += u'\n';
            QStringList fields;
            for (const QDomElement& cell : childrenOf(row, u"c"_s)) {
                fields.resize(std::max(fields.size(), columnOf(cell)));
                fields << csvField(valueOf(cell));
                if (const int last = lastRows.value(cell.attribute(u"r"_s)); last > line)
                    carried[fields.size() - 1] = {fields.last(), last};
            }
            for (const auto& [column, value] : carried.asKeyValueRange())
                if (line <= value.second) {
                    fields.resize(std::max(fields.size(), column + 1));
                    fields[column] = value.first;
                }
            text += fields.join(u'\t') + u"\t\n"_s;
        }
        return text.toUtf8();
    }

    QString valueOf(const QDomElement& cell) const {
        const QString type = cell.attribute(u"t"_s, u"n"_s);
        QString value = cell.firstChildElement(u"v"_s).text();
        if (type == u"n" && value.isEmpty() && !cell.firstChildElement(u"f"_s).isNull())
            fail(u"The formula in %1 has no value yet. Open the workbook in a spreadsheet, and save it."_s.arg(
                cell.attribute(u"r"_s)));
        if (type == u"s") return shared_.value(value.toInt());
        if (type == u"inlineStr") return textOf(cell.firstChildElement(u"is"_s));
        if (type == u"b") return value == u"1" ? u"yes"_s : u"no"_s;
        if (type != u"n" || value.isEmpty()) return value;
        if (!showsTime_.value(cell.attribute(u"s"_s).toInt())) return QString::number(value.toDouble(), 'g', 15);
        const qint64 ms = qRound64(std::clamp(value.toDouble(), 0.0, 1e4) * 86'400'000); // it is kept in days
        return QString::asprintf("%lld:%02lld:%02lld.%03lld", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                                 ms % 1000);
    }

    QMap<QString, QByteArray> parts_;
    mutable QList<QDomDocument> documents_; ///< Elements live only as long as these.
    QStringList shared_;
    QList<bool> showsTime_;
};

const QString schemas = u"http://schemas.openxmlformats.org/"_s;

QByteArray linkTo(const QString& type, const QString& target) {
    XmlWriter xml;
    xml.element(u"Relationships"_s, {{u"xmlns"_s, schemas + u"package/2006/relationships"_s}}, [&] {
        xml.element(u"Relationship"_s, {{u"Id"_s, u"rId1"_s},
                                        {u"Type"_s, schemas + u"officeDocument/2006/relationships/"_s + type},
                                        {u"Target"_s, target}});
    });
    return xml.finish();
}

QByteArray sheetOf(const QList<QStringList>& rows, const QList<qsizetype>& numberColumns) {
    XmlWriter xml;
    const auto writeRow = [&](const QStringList& row) {
        for (qsizetype column = 0; column < row.size(); ++column)
            if (&row != &rows.first() && numberColumns.contains(column) && !row[column].isEmpty())
                xml.element(u"c"_s, {}, [&] { xml.text(u"v"_s, row[column]); });
            else
                xml.element(u"c"_s, {{u"t"_s, u"inlineStr"_s}},
                            [&] { xml.element(u"is"_s, {}, [&] { xml.text(u"t"_s, row[column]); }); });
    };
    xml.element(u"worksheet"_s, {{u"xmlns"_s, schemas + u"spreadsheetml/2006/main"_s}}, [&] {
        xml.element(u"sheetData"_s, {}, [&] {
            for (const QStringList& row : rows)
                xml.element(u"row"_s, {}, [&] { writeRow(row); });
        });
    });
    return xml.finish();
}

} // namespace

QList<QByteArray> readWorkbook(const QString& path) {
    return Workbook(path).sheets();
}

void writeWorkbook(const QString& path, const QList<QStringList>& rows, const QList<qsizetype>& numberColumns) {
    if (rows.size() > 1 << 20) fail(u"A workbook holds about a million rows. Write a CSV file instead."_s);
    const QString kind = u"application/vnd.openxmlformats-officedocument.spreadsheetml.%1+xml"_s;
    XmlWriter types, book;
    types.element(u"Types"_s, {{u"xmlns"_s, schemas + u"package/2006/content-types"_s}}, [&] {
        types.element(u"Default"_s,
                      {{u"Extension"_s, u"rels"_s},
                       {u"ContentType"_s, u"application/vnd.openxmlformats-package.relationships+xml"_s}});
        types.element(u"Override"_s,
                      {{u"PartName"_s, u"/xl/workbook.xml"_s}, {u"ContentType"_s, kind.arg(u"sheet.main")}});
        types.element(u"Override"_s, {{u"PartName"_s, u"/xl/sheet.xml"_s}, {u"ContentType"_s, kind.arg(u"worksheet")}});
    });
    book.element(u"workbook"_s,
                 {{u"xmlns"_s, schemas + u"spreadsheetml/2006/main"_s},
                  {u"xmlns:r"_s, schemas + u"officeDocument/2006/relationships"_s}},
                 [&] {
                     book.element(u"sheets"_s, {}, [&] {
                         book.element(u"sheet"_s,
                                      {{u"name"_s, u"labels"_s}, {u"sheetId"_s, u"1"_s}, {u"r:id"_s, u"rId1"_s}});
                     });
                 });
    writeZip(path, {{u"[Content_Types].xml"_s, types.finish()},
                    {u"_rels/.rels"_s, linkTo(u"officeDocument"_s, u"xl/workbook.xml"_s)},
                    {u"xl/workbook.xml"_s, book.finish()},
                    {u"xl/_rels/workbook.xml.rels"_s, linkTo(u"worksheet"_s, u"sheet.xml"_s)},
                    {u"xl/sheet.xml"_s, sheetOf(rows, numberColumns)}});
}

} // namespace kinelens
