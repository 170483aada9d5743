// An importer: OpenSim's TRC files of markers, as OpenCap, Pose2Sim and motion capture systems write them.

#include <kinelens/plugin.h>

#include <QRegularExpression>

#include <cmath>

using namespace kinelens::plugin;
using namespace Qt::StringLiterals;

namespace {

[[noreturn]] void fail(const QString& message) {
    throw std::runtime_error(message.toStdString());
}

/// Tabs part the cells, and a gap is an empty one. Some programs write spaces instead.
QStringList cellsOf(const QString& line) {
    QStringList cells = line.contains(u'\t') ? line.split(u'\t') : line.split(u' ', Qt::SkipEmptyParts);
    for (QString& cell : cells)
        cell = cell.trimmed();
    return cells;
}

double numberIn(QString cell, qsizetype line) {
    bool valid = false;
    const double number = cell.replace(u',', u'.').toDouble(&valid);
    if (!valid && !cell.isEmpty()) fail(u"Line %1 has \"%2\" where a number should be."_s.arg(line + 1).arg(cell));
    return valid ? number : NAN;
}

} // namespace

class TrcImporter : public QObject, public Importer {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID KINELENS_IMPORTER_IID FILE "trc.json")
    Q_INTERFACES(kinelens::plugin::Importer)

public:
    bool recognises(const QByteArray& start) const override { return start.contains("PathFileType"); }

    /// Lines 2 and 3 hold keys and values, line 4 the markers' names and line 5 their axes. Then each line has a
    /// frame's number, its time, and three values for each marker.
    Content read(File& file) const override {
        const QStringList lines = file.text().split(u'\n');
        const qsizetype first = lines.indexOf(QRegularExpression(uR"(\s*PathFileType.*)"_s));
        if (first < 0 || lines.size() < first + 5) fail(u"It lacks the five lines that a TRC file starts with."_s);
        const auto header = [&](const QString& key) {
            return cellsOf(lines[first + 2]).value(cellsOf(lines[first + 1]).indexOf(key));
        };
        const QMap<QString, double> units{{u"mm"_s, 0.001}, {u"cm"_s, 0.01}, {u"m"_s, 1}};
        Skeletons skeletons{.joints = cellsOf(lines[first + 3]).mid(2),
                            .metresPerUnit = units.value(header(u"Units"_s).toLower()),
                            .floorIsLevel = true};
        skeletons.joints.removeAll(QString());
        if (skeletons.joints.isEmpty()) fail(u"It names no markers."_s);
        const qsizetype width = 2 + 3 * skeletons.joints.size(), promised = header(u"NumFrames"_s).toInt();
        for (qsizetype line = first + 5; line < lines.size(); ++line) {
            const QStringList cells = cellsOf(lines[line]);
            const bool isCut = line + 1 == lines.size() && std::ssize(skeletons.seconds) + 1 < promised;
            if (cells.join(QString()).isEmpty() || isCut) continue;
            if (!cells.mid(width).join(QString()).isEmpty() || (cells.size() < width && !lines[line].contains(u'\t')))
                fail(u"Line %1 does not have three values for each marker."_s.arg(line + 1));
            skeletons.seconds.push_back(numberIn(cells.value(1), line));
            for (qsizetype column = 2; column < width; ++column)
                skeletons.values.push_back(static_cast<float>(numberIn(cells.value(column), line)));
        }
        if (std::ssize(skeletons.seconds) < promised)
            file.note(u"It has %1 of the %2 frames that it promises."_s.arg(skeletons.seconds.size()).arg(promised));
        return skeletons;
    }
};

#include "trc.moc"
