#include "actions/import/bundled_labels.h"

#include "core/events/stored_events.h"
#include "core/files.h"
#include "importers/containers/csv_rows.h"

namespace kinelens {
namespace {

constexpr auto splitName = "train-test"_L1;

const QRegularExpression& sideWord() {
    static const QRegularExpression word(u"(?<![a-z])(train(?:ing)?|test(?:ing)?|val(?:id|idation)?)(?![a-z])"_s,
                                         QRegularExpression::CaseInsensitiveOption);
    return word;
}

std::optional<Part> partIn(const QString& name) {
    const QString word = sideWord().match(name).captured(1).toLower();
    if (word.isEmpty()) return {};
    if (word.startsWith(u"val")) return Part::Validation;
    return word.startsWith(u"train") ? Part::Train : Part::Test;
}

/// Somebody's own folder that happens to be called test has no train beside it.
std::optional<Part> sideOf(const QString& folder) {
    const QFileInfo side(folder);
    const QString rest = side.fileName().remove(sideWord());
    QList<Part> parts;
    for (const QString& name : side.dir().entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        if (const auto part = partIn(name); part && QString(name).remove(sideWord()) == rest) parts << *part;
    const auto own = partIn(side.fileName());
    if (!parts.contains(Part::Train) || parts.size() < 2) return {};
    return own == Part::Validation && !parts.contains(Part::Test) ? Part::Test : own;
}

/// A recording with intervals shows several classes.
void offerClass(FoundFile& file, const QString& className) {
    if (file.className.isEmpty() && file.intervals.isEmpty()) file.className = className;
}

struct Listed {
    FoundFile* file;
    QString className;
};

/// Empty unless most of its lines name recordings.
QList<Listed> readList(const QString& path, const QHash<QString, FoundFile*>& byPath) {
    constexpr qint64 largestList = 64 << 20;
    const QFileInfo entry(path);
    if (entry.size() > largestList) return {};
    CsvRows rows(readText(path), CsvRows::Spaces::MayPart);
    QList<Listed> listed;
    qsizetype lines = 0, labelColumn = 1;
    while (rows.advance()) {
        if (rows.startsWith('#')) continue;
        ++lines;
        QStringList fields = rows.texts();
        if (fields.size() == 1) fields = fields.first().simplified().split(u' ');
        if (lines == 1)
            labelColumn = std::max<qsizetype>(1, fields.indexOf(QRegularExpression(u"(?i)label|class|action"_s)));
        if (FoundFile* file = byPath.value(QDir::cleanPath(entry.dir().filePath(fields.first().replace(u'\\', u'/')))))
            listed << Listed{.file = file, .className = fields.value(labelColumn)};
    }
    return listed.size() >= std::min<qsizetype>(lines / 2, byPath.size() / 8) ? listed : QList<Listed>();
}

} // namespace

void applyFolderTrees(FoundFiles& found) {
    QHash<QString, std::optional<Part>> sides;
    for (FoundFile& file : found.files) {
        const QString folder = QFileInfo(file.container).path();
        for (const QString& side : {QFileInfo(folder).path(), folder}) {
            if (!sides.contains(side))
                sides.insert(side, partIn(QFileInfo(side).fileName()) ? sideOf(side) : std::nullopt);
            const std::optional<Part> part = sides.value(side);
            if (!part) continue;
            file.member.splits.insert(splitName, *part);
            if (side != folder) offerClass(file, QFileInfo(folder).fileName());
            break;
        }
    }
}

void applyListFiles(FoundFiles& found) {
    QStringList lists = found.otherFiles.filter(
        QRegularExpression(uR"(\.(txt|csv|tsv|lst)\z)"_s, QRegularExpression::CaseInsensitiveOption));
    lists.removeIf([](const QString& path) { return !partIn(QFileInfo(path).fileName()); });
    if (lists.isEmpty()) return;
    QHash<QString, FoundFile*> byPath;
    for (FoundFile& file : found.files)
        for (const QString& path : {file.path, withoutExtension(file.path)})
            byPath.insert(path, &file);

    QHash<FoundFile*, Part> parts;
    bool sidesClash = false;
    for (const QString& path : std::as_const(lists)) {
        const auto listed = attempt([&] { return readList(path, byPath); });
        if (!listed) found.notes << u"%1 cannot be read as a list. %2"_s.arg(path, listed.error().message);
        if (!listed || listed->isEmpty()) continue;
        found.otherFiles.removeAll(path);
        const Part part = partIn(QFileInfo(path).fileName()).value_or(Part::Train);
        for (const auto& [file, className] : *listed) {
            offerClass(*file, className);
            sidesClash = sidesClash || parts.value(file, part) != part;
            parts.insert(file, part);
        }
    }
    if (sidesClash) found.notes << u"The lists put a recording on two sides, so they make no split."_s;
    for (const auto& [file, part] : parts.asKeyValueRange())
        if (!sidesClash) file->member.splits.insert(splitName, part);
}

void applyIntervalSheets(FoundFiles& found) {
    QSet<QString> used;
    for (FoundFile& file : found.files) {
        const QString path = file.importer->kind == eventsKindName ? intervalSheetOf(file.container) : QString();
        const Importer* importer = !path.isEmpty() && QFileInfo(path).isFile() ? recognise(path) : nullptr;
        if (importer == nullptr || importer->kind != annotationsKindName) continue;
        used << path;
        const auto sheet = attempt([&] { return readIntervalSheet(path); });
        if (!sheet) found.problems << FileMessage{.path = path, .text = sheet.error().message};
        file.intervals = sheet.value_or(QList<SheetRow>());
        for (SheetRow& row : file.intervals)
            if (file.dataset != nullptr) row.className = file.dataset->classByKey.value(row.className, row.className);
    }
    found.files.removeIf([&](const FoundFile& file) {
        if (file.importer->kind == annotationsKindName && !used.contains(file.path)) found.loneSheets << file;
        return file.importer->kind == annotationsKindName;
    });
}

} // namespace kinelens
