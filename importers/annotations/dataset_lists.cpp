// The label files of THUMOS, Charades and UTKinect.

#include "core/files.h"
#include "importers/annotations/formats.h"
#include "importers/containers/csv_rows.h"

namespace kinelens {
namespace {

/// The words of the row, whether spaces or a spreadsheet's signs part them.
QStringList wordsOf(const CsvRows& rows) {
    return rows.texts().join(u' ').simplified().split(u' ');
}

Interval spanOf(const CsvRows& rows, const QString& label, const QString& from, const QString& to) {
    const std::optional<double> begin = secondsIn(from), end = secondsIn(to);
    if (!begin || !end)
        rows.reject(u"expected a start and an end in seconds, but found %1"_s.arg(inQuotes(from + u' ' + to)));
    return {.label = label, .beginUs = microsecondsOf(*begin), .endUs = microsecondsOf(*end)};
}

Annotations withoutTiers() {
    Annotations annotations;
    annotations.namesTiers = false;
    return annotations;
}

/// CLASS_test.txt, whose lines are a video, a start and an end.
Annotations readThumos(const QString& path) {
    static const QRegularExpression side(u"_(test|val)\\z"_s);
    const QString label = QFileInfo(path).completeBaseName().remove(side);
    Annotations annotations = withoutTiers();
    for (CsvRows rows(readText(path), CsvRows::Spaces::MayPart); rows.advance();) {
        const QStringList words = wordsOf(rows);
        if (words.size() != 3) rows.reject(u"expected a video, a start and an end"_s);
        annotations.clip(words[0]).intervals << spanOf(rows, label, words[1], words[2]);
    }
    return annotations;
}

Match scoreThumos(const FileProbe& probe) {
    static const QRegularExpression start(uR"re(\A\s*"?video_(test|validation)_\d+[\s",;]+\d[\d.,]*[\s",;]+\d)re"_s);
    return matchByContent(true, probe.suffix == u"txt" && probe.head.contains(start));
}

/// Its classes are codes, unless its list of their names lies beside it.
QHash<QString, QString> charadesClassesBeside(const QString& path) {
    const QString list = QFileInfo(path).dir().filePath(u"Charades_v1_classes.txt"_s);
    QHash<QString, QString> names;
    if (QFileInfo::exists(list))
        for (const QString& line : QString::fromUtf8(readText(list)).split(u'\n'))
            names.insert(line.section(u' ', 0, 0), line.section(u' ', 1).trimmed());
    return names;
}

Annotations readCharades(const QString& path) {
    const QHash<QString, QString> names = charadesClassesBeside(path);
    CsvRows rows(readText(path));
    QStringList header;
    const auto column = [&](QStringView name) { return header.indexOf(name, 0, Qt::CaseInsensitive); };
    if (!rows.findHeader([&](const QStringList& row) {
            header = row;
            return column(u"id") >= 0 && column(u"actions") >= 0;
        }))
        fail(u"Its header must name id and actions."_s);
    Annotations annotations = withoutTiers();
    qsizetype overlong = 0;
    while (rows.advance()) {
        if (isFooter(rows.text(0))) continue;
        AnnotatedClip& clip = annotations.clip(rows.text(column(u"id")));
        for (const QString& name : {u"subject"_s, u"scene"_s, u"quality"_s, u"relevance"_s})
            if (const QString value = rows.text(column(name)); !value.isEmpty())
                clip.attributes[name] = attributeValue(value);
        const qint64 lengthUs = microsecondsOf(secondsIn(rows.text(column(u"length"))).value_or(1e8));
        for (const QString& action : rows.text(column(u"actions")).split(u';', Qt::SkipEmptyParts)) {
            const QStringList words = action.simplified().split(u' ');
            clip.intervals << spanOf(rows, names.value(words[0], words[0]), words.value(1), words.value(2));
            overlong += clip.intervals.last().endUs > lengthUs ? 1 : 0;
        }
    }
    annotations.noteCount(overlong, u"ended after the clip, and kept that end"_s);
    return annotations;
}

Match scoreCharades(const FileProbe& probe) {
    static const QRegularExpression header(uR"((?m)^(?=.*\bid\b)(?=.*\bscript\b).*\bactions\b)"_s,
                                           QRegularExpression::CaseInsensitiveOption);
    return matchByContent(true, (probe.suffix == u"csv" || probe.suffix == u"tsv") && probe.head.contains(header));
}

/// A take's name, then "action: first last" in the numbers of its frames, which go in twos.
Annotations readUtkinectLabels(const QString& path) {
    Annotations annotations = withoutTiers();
    QString take;
    qsizetype timeless = 0;
    for (CsvRows rows(readText(path), CsvRows::Spaces::MayPart); rows.advance();) {
        const QStringList words = wordsOf(rows).join(u' ').replace(u':', u' ').split(u' ', Qt::SkipEmptyParts);
        bool hasFirst = false, hasLast = false;
        const FrameSpan span{words.value(1).toInt(&hasFirst), words.value(2).toInt(&hasLast) + qint64{2}, 60};
        if (words.size() == 1)
            take = u"joints_"_s + words.first();
        else if (words.value(1).compare(u"NaN", Qt::CaseInsensitive) == 0)
            ++timeless;
        else if (words.size() == 3 && hasFirst && hasLast)
            annotations.clip(take).intervals << Interval{.label = words.first(), .awaitedFrames = span};
        else
            rows.reject(u"expected a take's name, or an action and two frame numbers"_s);
    }
    annotations.noteCount(timeless, u"had NaN for frames, and could not be read"_s);
    return annotations;
}

Match scoreUtkinectLabels(const FileProbe& probe) {
    static const QRegularExpression start(uR"(\A\s*s\d+_e\d+[\s,;]+\w+:[\s,;]*\d)"_s);
    return matchByContent(true, probe.head.contains(start));
}

} // namespace

Importer thumosImporter() {
    return annotationImporter(u"thumos"_s, u"THUMOS's labels (.txt)"_s, scoreThumos, readThumos);
}

Importer charadesImporter() {
    return annotationImporter(u"charades"_s, u"Charades (.csv)"_s, scoreCharades, readCharades);
}

Importer utkinectLabelsImporter() {
    return annotationImporter(u"utkinect-labels"_s, u"UTKinect's labels (.txt)"_s, scoreUtkinectLabels,
                              readUtkinectLabels);
}

} // namespace kinelens
