// Events in a MATLAB file: a struct of columns such as TD, columns as variables of their own, or one table.

#include "importers/containers/mat_file.h"
#include "importers/containers/nd_array.h"
#include "importers/events/event_table.h"
#include "importers/events/formats.h"

namespace kinelens {
namespace {

NumberList columnOf(const matvar_t* variable) {
    // By matio's classes, from double on.
    const QStringList types = u"f8 f4 i1 u1 i2 u2 i4 u4 i8 u8"_s.split(u' ');
    const QString type = variable != nullptr ? types.value(int{variable->class_type} - MAT_C_DOUBLE) : QString();
    if (type.isEmpty() || variable->isComplex != 0) fail(u"Its events are not all real numbers."_s);
    const qint64 size = type.back().digitValue();
    return {numberReader(u'<' + type), static_cast<const char*>(variable->data), size,
            variable->data != nullptr ? static_cast<qint64>(variable->nbytes) / size : 0};
}

/// The variables that hold the events, without their values.
std::vector<MatFile::Variable> findEvents(const MatFile& file) {
    std::vector<MatFile::Variable> found;
    for (const char* name : {"TD", "events", "points"})
        if (MatFile::Variable variable = file.find(name)) {
            found.push_back(std::move(variable));
            return found;
        }
    for (const char* name : {"t", "ts", "x", "y", "p", "pol"})
        if (MatFile::Variable variable = file.find(name)) found.push_back(std::move(variable));
    if (found.size() != 4) found.clear();
    return found;
}

void addColumnsOf(matvar_t& variable, bool alone, QStringList& names, std::vector<NumberList>& columns) {
    if (variable.class_type == MAT_C_STRUCT) {
        QStringList fields;
        for (const char* field : std::span(Mat_VarGetStructFieldnames(&variable), Mat_VarGetNumberOfFields(&variable)))
            fields << QString::fromUtf8(field);
        const EventColumns named = EventColumns::fromNames(fields);
        if (!named.isWhole()) fail(u"Its struct lacks one of the fields ts, x, y and p."_s);
        for (const qsizetype field : {named.t, named.x, named.y, named.p}) {
            names << fields[field];
            columns.push_back(columnOf(Mat_VarGetStructFieldByIndex(&variable, field, 0)));
        }
    } else if (!alone) {
        names << QString::fromUtf8(variable.name);
        columns.push_back(columnOf(&variable));
    } else {
        const NumberList all = columnOf(&variable);
        const auto rows = static_cast<qint64>(variable.dims[0]);
        if (rows == 0 || all.rows / rows > 64) fail(u"Its table does not have a row for each event."_s);
        for (qint64 column = 0; column < all.rows / rows; ++column)
            columns.push_back({all.read, all.data + column * rows * all.size, all.size, rows});
    }
}

void scanMat(const QString& path, EventTable& table) {
    if (QFileInfo(path).size() > 1 << 28) fail(u"It is larger than 256 MB, the limit for events in a MAT file."_s);
    const MatFile file(path);
    const std::vector<MatFile::Variable> variables = findEvents(file);
    std::vector<NumberList> columns;
    for (const MatFile::Variable& variable : variables) {
        file.readValues(*variable);
        addColumnsOf(*variable, variables.size() == 1, table.names, columns);
    }
    // Orchard's functions count pixels from 1, and time in microseconds.
    if (qstrcmp(variables[0]->name, "TD") == 0) {
        table.recorder().describe({}, {.firstPixel = 1});
        table.timeUnit = u"us"_s;
    }
    table.add(columns);
}

Match scoreMat(const FileProbe& probe) {
    if (!probe.bytes.startsWith("MATLAB 5")) return Match::None;
    return matchByContent(true, attempt([&] { return !findEvents(MatFile(probe.path)).empty(); }).value_or(false));
}

} // namespace

Importer eventMatImporter() {
    return tableImporter(u"event-mat"_s, u"events in MATLAB (.mat)"_s, scoreMat, scanMat);
}

} // namespace kinelens
