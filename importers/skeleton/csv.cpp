// Plain tables: wide, with a row for each frame, or long, with a row for each joint of each frame.

#include "core/files.h"
#include "importers/containers/csv_rows.h"
#include "importers/skeleton/formats.h"
#include "importers/skeleton/joint_columns.h"
#include "importers/skeleton/skeleton_arrays.h"

#include <QRegularExpression>

#include <map>
#include <ranges>
#include <set>

namespace kinelens {
namespace {

/// The columns that say where a row belongs. Each is -1 if there is none.
struct Keys {
    explicit Keys(const QStringList& header) {
        const auto find = [&](const QString& names) {
            return header.indexOf(QRegularExpression(names, QRegularExpression::CaseInsensitiveOption));
        };
        frame = find(uR"(frame[-_ ]?(?:id|idx|index|no|num|number)?)"_s);
        person = find(uR"((?:person|body|track|individual|animal)[-_ ]?(?:id|idx|index)?)"_s);
        joint = find(uR"((?:joint|landmark|keypoint|body[-_ ]?part|marker|point)[-_ ]?(?:id|idx|index|name)?)"_s);
        time = find(uR"((?:time|timestamp|t)[-_ ]?\(?ms\)?)"_s);
        secondsPerUnit = time < 0 ? 1 : 1e-3;
        if (time < 0) time = find(uR"((?:time|t|seconds)[-_ ]?\(?(?:s|sec|seconds)?\)?)"_s);
    }

    qsizetype frame;
    qsizetype person;
    qsizetype joint;
    qsizetype time;
    double secondsPerUnit;
};

/// Numbers the rows' frames, and keeps their times.
class Clock {
public:
    explicit Clock(const Keys& keys) : keys_(keys) {}

    double frameOf(const CsvRows& rows) {
        const double seconds = keys_.time < 0 ? 0 : rows.number(keys_.time) * keys_.secondsPerUnit;
        double frame = keys_.time < 0 ? static_cast<double>(rowsRead_++) : seconds * 1e6;
        if (keys_.frame >= 0) frame = rows.number(keys_.frame);
        if (!std::isfinite(frame + seconds)) rows.reject(u"it has no frame number or time"_s);
        if (keys_.time >= 0) seconds_[frame] = seconds;
        return frame;
    }

    /// A frame that has no row lies between its neighbours.
    void time(Capture& capture) const {
        if (seconds_.empty()) return;
        for (const double frame : capture.frameNumbers) {
            const auto after = seconds_.lower_bound(frame), before = after->first == frame ? after : std::prev(after);
            capture.seconds.push_back(after == before
                                          ? after->second
                                          : std::lerp(before->second, after->second,
                                                      (frame - before->first) / (after->first - before->first)));
        }
        if (keys_.frame < 0) capture.frameNumbers.clear();
    }

private:
    Keys keys_;
    qint64 rowsRead_ = 0;
    std::map<double, double> seconds_;
};

/// "left_wrist_x", "LWrist.X", "x_nose" and "x12" each give a joint and a field.
JointColumns wideColumns(const QStringList& header) {
    static const QRegularExpression fieldLast(
        uR"(\A(.+?)(?:[-_.: ]+([A-Za-z]+)|(?<=[a-z\d])([XYZ])|(?<=\d)([xyz]))\z)"_s),
        fieldFirst(uR"(\A([A-Za-z]+)(?:[-_.: ]+(.+)|(\d+))\z)"_s);
    JointColumns columns;
    for (qsizetype column = 0; column < header.size(); ++column) {
        const QRegularExpressionMatch last = fieldLast.match(header[column]), first = fieldFirst.match(header[column]);
        if (const QString word = last.captured(last.lastCapturedIndex()); fieldNamed(word) >= 0)
            columns.add(column, {}, last.captured(1), word);
        else
            columns.add(column, {}, first.captured(first.lastCapturedIndex()), first.captured(1));
    }
    return columns;
}

std::array<qsizetype, 4> fieldColumns(const QStringList& header) {
    std::array<qsizetype, 4> columns{-1, -1, -1, -1};
    for (qsizetype column = 0; column < header.size(); ++column)
        if (const int field = fieldNamed(header[column]); field >= 0 && columns.at(field) < 0)
            columns.at(field) = column;
    return columns;
}

bool isLong(const QStringList& header) {
    const Keys keys(header);
    return keys.joint >= 0 && std::max(keys.frame, keys.time) >= 0 &&
           std::min(fieldColumns(header)[0], fieldColumns(header)[1]) >= 0;
}

Capture readWide(CsvRows& rows, const QStringList& header) {
    const Keys keys(header);
    JointColumns columns = wideColumns(header);
    columns.settle();
    Clock clock(keys);
    std::set<std::pair<double, QString>> seen;
    while (rows.advance()) {
        rows.requireSize(header.size());
        const double frame = clock.frameOf(rows);
        if (!seen.emplace(frame, rows.text(keys.person)).second)
            rows.reject(
                u"its frame comes a second time. Several people need a column named person, and several clips a file each"_s);
        columns.readRow(frame, [&](qsizetype column) { return rows.number(column); }, rows.text(keys.person));
    }
    Capture capture = columns.finish();
    clock.time(capture);
    return capture;
}

Capture readLong(CsvRows& rows, const QStringList& header) {
    const Keys keys(header);
    const std::array<qsizetype, 4> fields = fieldColumns(header);
    Clock clock(keys);
    QStringList joints;
    std::vector<Detection> detections;
    std::map<std::pair<double, QString>, std::size_t> places;
    while (rows.advance()) {
        rows.requireSize(header.size());
        const std::pair key(clock.frameOf(rows), rows.text(keys.person));
        if (places.try_emplace(key, detections.size()).second)
            detections.push_back({.frame = key.first, .id = key.second});
        const QString name = rows.text(keys.joint);
        if (!joints.contains(name)) joints << name;
        if (joints.size() > mostJoints) rows.reject(u"there are more than %1 joints, the limit"_s.arg(mostJoints));
        const qsizetype joint = joints.indexOf(name);
        Detection& detection = detections[places[key]];
        detection.points.resize(joints.size(), missingPoint);
        if (isPresent(detection.points[joint]))
            rows.reject(u"its joint comes a second time in its frame. Several people need a column named person"_s);
        const auto value = [&](int field) {
            return fields.at(field) < 0 ? 0 : static_cast<float>(rows.number(fields.at(field)));
        };
        detection.points[joint] = {value(0), value(1), value(2)};
        detection.confidence.resize(joints.size());
        detection.confidence[joint] = value(confidenceField);
    }
    if (joints.isEmpty()) fail(u"There is no body in any frame."_s);
    const QStringList ordered = inJointOrder(joints);
    std::vector<int> order;
    for (const QString& name : ordered)
        order.push_back(static_cast<int>(joints.indexOf(name)));
    for (Detection& detection : detections) {
        detection.points.resize(joints.size(), missingPoint);
        detection.confidence.resize(fields[confidenceField] < 0 ? 0 : joints.size());
        const Detection asListed = detection;
        for (const auto [joint, listed] : std::views::enumerate(order)) {
            detection.points[joint] = asListed.points[listed];
            if (!asListed.confidence.empty()) detection.confidence[joint] = asListed.confidence[listed];
        }
    }
    Capture capture = followPeople(std::move(detections), layoutOfColumns(ordered), fields[2] < 0 ? 2 : 3);
    capture.jointsAreNamed = !areNumbers(joints);
    clock.time(capture);
    return capture;
}

/// A row for each frame, with the joints of a known layout one after another.
Capture readHeadless(CsvRows& rows, qsizetype width) {
    const auto values = std::make_shared<std::vector<float>>();
    do {
        rows.requireSize(width);
        for (qsizetype column = 0; column < width; ++column)
            values->push_back(static_cast<float>(rows.number(column)));
    } while (rows.advance());
    const NdArray table({std::ssize(*values) / width, width}, u"<f4"_s, false,
                        QByteArrayView(std::as_bytes(std::span(*values))), values);
    return captureOfArray(inStandardOrder(table, {}).at(0));
}

bool isHeadless(const CsvRows& rows) {
    constexpr qsizetype fewestValues = 34; // the smallest built-in layout, in 2D
    return rows.texts().size() >= fewestValues &&
           std::ranges::all_of(std::views::iota(qsizetype{0}, rows.size()),
                               [&](qsizetype column) { return rows.tryNumber(column).has_value(); });
}

bool findStart(CsvRows& rows) {
    return rows.findHeader(
        [&](const QStringList& row) { return isHeadless(rows) || isLong(row) || wideColumns(row).settle(); });
}

Capture readCsv(const QString& path) {
    CsvRows rows(readText(path));
    if (!findStart(rows)) fail(u"Its header names no joint with an x and a y, such as nose_x and nose_y."_s);
    const QStringList header = rows.texts();
    if (isHeadless(rows)) return readHeadless(rows, header.size());
    Capture capture = isLong(header) ? readLong(rows, header) : readWide(rows, header);
    capture.zerosAreMissing = true;
    return capture;
}

Match scoreCsv(const FileProbe& probe) {
    if (probe.suffix != u"csv" && probe.suffix != u"tsv") return Match::None;
    const auto fits = attempt([&] {
        // The head may end within a quote or a letter.
        CsvRows rows(QString(probe.head).remove(u'"').remove(QChar::ReplacementCharacter).toUtf8());
        return findStart(rows);
    });
    // By its name alone, since a format of its own, such as DeepLabCut's, also fits as rows of numbers.
    return matchBy(fits.value_or(true), false);
}

} // namespace

Importer csvImporter() {
    return {.name = u"csv"_s,
            .title = u"tables of joints (.csv)"_s,
            .kind = skeletonKindName,
            .score = scoreCsv,
            .list = wholeFile(readCsv),
            .judges = true};
}

} // namespace kinelens
