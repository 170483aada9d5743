#include "actions/import/bundled_labels.h"

#include "core/events/stored_events.h"
#include "core/flow/flow_stream.h"
#include "core/video/video_stream.h"

namespace kinelens {
namespace {

const QRegularExpression& sideWord() {
    static const QRegularExpression word(
        u"(?<![a-z])(train(?:ing)?|test(?:ing)?|val(?:id|idation)?)(?=list|[^a-z]|$)"_s,
        QRegularExpression::CaseInsensitiveOption);
    return word;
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

/// Test lists such as UCF101's name no classes. A folder is a class if all that the lists do name in it are of that.
void extendListedClasses(FoundFiles& found) {
    QHash<QString, QSet<QString>> classesIn;
    for (const FoundFile& file : std::as_const(found.files))
        if (!file.className.isEmpty()) classesIn[QFileInfo(file.container).path()] << file.className;
    for (FoundFile& file : found.files) {
        const QString folder = QFileInfo(file.container).path(), name = QFileInfo(folder).fileName();
        if (showsPictures(file) && classesIn.value(folder) == QSet{name}) offerClass(file, name);
    }
}

} // namespace

std::optional<Part> partIn(const QString& name) {
    const QString word = sideWord().match(name).captured(1).toLower();
    if (word.isEmpty()) return {};
    if (word.startsWith(u"val")) return Part::Validation;
    return word.startsWith(u"train") ? Part::Train : Part::Test;
}

void applyFolderTrees(FoundFiles& found) {
    QHash<QString, std::optional<Part>> sides;
    for (FoundFile& file : found.files) {
        const QString folder = QFileInfo(file.container).path();
        for (const QString& side : {QFileInfo(folder).path(), folder}) {
            if (!sides.contains(side))
                sides.insert(side, partIn(QFileInfo(side).fileName()) ? sideOf(side) : std::nullopt);
            const std::optional<Part> part = sides.value(side);
            if (!part) continue;
            file.member.splits.insert(bundledSplitName, *part);
            if (side != folder) offerClass(file, QFileInfo(folder).fileName());
            break;
        }
    }
}

bool showsPictures(const FoundFile& file) {
    return file.importer->kind == videoKindName || file.importer->kind == flowKindName;
}

void applyClassFolders(FoundFiles& found) {
    extendListedClasses(found);
    QMap<QString, QList<FoundFile*>> folders; // each with its slash, so that what lies within one follows it
    for (FoundFile& file : found.files)
        if (showsPictures(file) && file.className.isEmpty()) folders[QFileInfo(file.container).path() + u'/'] << &file;
    // Strays above all of the classes' folders are of no class. A folder within one of those is of that class.
    if (!folders.isEmpty() && folders.lastKey().startsWith(folders.firstKey())) folders.erase(folders.begin());
    const auto nameOf = [](const QString& folder) { return folder.section(u'/', -2, -2); };
    QStringList names;
    qsizetype fullest = 0;
    for (auto folder = folders.begin(); folder != folders.end();) {
        for (auto inner = std::next(folder); inner != folders.end() && inner.key().startsWith(folder.key());
             inner = folders.erase(inner))
            folder.value() << inner.value();
        if (nameOf(folder.key()).remove(sideWord()).isEmpty()) { // a side of a split
            folder = folders.erase(folder);
            continue;
        }
        names << nameOf(folder.key());
        QSet<QString> clips;
        for (const FoundFile* file : std::as_const(*folder++))
            clips << (file->importer->fileForEachFrame ? QFileInfo(file->container).fileName() : file->name);
        fullest = std::max(fullest, clips.size());
    }
    names.removeDuplicates();
    if (names.size() < 2 || fullest < 2) return; // a folder for each clip says nothing of classes
    for (const auto& [folder, files] : folders.asKeyValueRange())
        for (FoundFile* file : std::as_const(files))
            offerClass(*file, nameOf(folder));
    found.notes << u"The videos' classes are taken from their folders: %1."_s.arg(someOf(names));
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
        if (file.importer->kind == annotationsKindName && !used.contains(file.path)) found.sheets << file;
        return file.importer->kind == annotationsKindName;
    });
}

} // namespace kinelens
