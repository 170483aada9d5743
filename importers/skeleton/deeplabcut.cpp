// DeepLabCut's CSV: three or four header rows, then a row for each frame, in pixels.

#include "importers/skeleton/deeplabcut.h"

#include "core/files.h"
#include "importers/containers/csv_rows.h"
#include "importers/skeleton/formats.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

Capture readDeepLabCutCsv(const QString& path) {
    CsvRows rows(readText(path));
    if (!rows.findHeader([](const QStringList& row) { return row.first().toLower() == u"scorer"; }))
        fail(u"Its header lacks the row \"scorer\"."_s);
    QList<QStringList> header{rows.texts()};
    while (header.last().first().toLower() != u"coords") {
        if (header.size() == 4 || !rows.advance()) fail(u"Its header lacks the row \"coords\"."_s);
        header << rows.texts();
    }
    JointColumns columns;
    qsizetype width = 0;
    for (qsizetype column = 1; column < header.last().size(); ++column) {
        QStringList levels;
        for (const QStringList& level : std::as_const(header))
            levels << level.value(column);
        addDeepLabCutColumn(columns, column, levels);
        if (!levels.last().isEmpty()) width = column + 1;
    }
    if (!columns.settle()) fail(u"Its header names no body part with an x and a y."_s);
    for (qint64 index = 0; rows.advance(); ++index) {
        rows.requireSize(width);
        // Labelled images have their path in place of a number.
        columns.readRow(rows.tryNumber(0).value_or(static_cast<double>(index)),
                        [&](qsizetype column) { return rows.number(column); });
    }
    return finishDeepLabCut(columns);
}

Match scoreDeepLabCutCsv(const FileProbe& probe) {
    static const QRegularExpression start(uR"((?:\A|[\r\n])\s*"?scorer\s*"?\s*[,;\t])"_s,
                                          QRegularExpression::CaseInsensitiveOption);
    return matchByContent(probe.suffix == u"csv", start.match(probe.head).hasMatch());
}

} // namespace

void addDeepLabCutColumn(JointColumns& columns, qsizetype column, const QStringList& levels) {
    if (levels.size() >= 3)
        columns.add(column, levels.size() > 3 ? levels[1] : QString(), levels[levels.size() - 2], levels.last());
}

Capture finishDeepLabCut(JointColumns& columns) {
    Capture capture = columns.finish();
    capture.leastConfidence = 0.6F; // DeepLabCut's own default, pcutoff
    if (capture.skeletons.coordinates == 2) capture.up = u"-y"_s;
    return capture;
}

Importer deepLabCutCsvImporter() {
    return {.name = u"deeplabcut"_s,
            .title = u"DeepLabCut (.csv)"_s,
            .kind = skeletonKindName,
            .score = scoreDeepLabCutCsv,
            .list = wholeFile(readDeepLabCutCsv)};
}

} // namespace kinelens
