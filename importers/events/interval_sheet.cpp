#include "importers/events/interval_sheet.h"

#include "core/files.h"
#include "importers/containers/csv_rows.h"
#include "importers/events/formats.h"
#include "importers/naming/name_pattern.h"

namespace kinelens {

QString intervalSheetOf(const QString& recordingPath) {
    return withoutExtension(recordingPath) + u"_labels.csv"_s;
}

QList<SheetRow> readIntervalSheet(const QString& path) {
    CsvRows rows(readText(path));
    std::array<qsizetype, 3> columns{};
    qsizetype width = 0;
    const auto takeHeader = [&](const QStringList& row) {
        const auto find = [&](QStringView name) { return row.indexOf(name, 0, Qt::CaseInsensitive); };
        columns = {find(u"class"), find(u"startTime_usec"), find(u"endTime_usec")};
        width = row.size();
        return std::ranges::min(columns) >= 0;
    };
    if (!rows.findHeader(takeHeader)) fail(u"Its header must name class, startTime_usec and endTime_usec."_s);
    QList<SheetRow> sheet;
    while (rows.advance()) {
        rows.requireSize(width);
        const double begin = rows.number(columns[1]), end = rows.number(columns[2]);
        if (!(begin > -9e15 && begin < end && end < 9e15)) rows.reject(u"an interval must end after it starts"_s);
        if (begin != std::floor(begin) || end != std::floor(end)) rows.reject(u"times are whole microseconds"_s);
        if (rows.text(columns[0]).isEmpty()) rows.reject(u"the class is missing"_s);
        sheet << SheetRow{.className = rows.text(columns[0]), .beginUs = qRound64(begin), .endUs = qRound64(end)};
    }
    return sheet;
}

Importer intervalSheetImporter() {
    const auto score = [](const FileProbe& probe) {
        return matchByContent(true,
                              probe.suffix == u"csv" && probe.head.contains(u"startTime_usec", Qt::CaseInsensitive));
    };
    const auto list = [](const QString& path, const ReadOptions&) {
        return QList<Member>{{.read = [path](const ReadOptions&, const ReadContext&) {
            const QList<SheetRow> sheet = readIntervalSheet(path);
            const qint64 length = sheet.isEmpty() ? 0
                                                  : std::ranges::max(sheet, {}, &SheetRow::endUs).endUs -
                                                        std::ranges::min(sheet, {}, &SheetRow::beginUs).beginUs;
            return Recording{.kind = annotationsKindName,
                             .details = {{u"intervals"_s, sheet.size()}, {u"duration_us"_s, length}}};
        }}};
    };
    return {.name = u"dvs-gesture-labels"_s,
            .title = u"DVS Gesture's intervals (.csv)"_s,
            .kind = annotationsKindName,
            .score = score,
            .list = list};
}

} // namespace kinelens
