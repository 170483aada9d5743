#include "actions/import/list_files.h"

#include "actions/import/bundled_labels.h"
#include "core/files.h"
#include "importers/containers/csv_rows.h"

namespace kinelens {
namespace {

QRegularExpression anyCase(const QString& pattern) {
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

const QRegularExpression hmdbList = anyCase(uR"(\A(.+)_test_split(\d+)\.txt\z)"_s);
const QRegularExpression sequenceList = anyCase(uR"(\A0*sequences\.txt\z)"_s);
const QRegularExpression classIndex = anyCase(uR"(\AclassInd\.txt\z)"_s);

/// Calls `visit` with the fields of each line. Returns the count of lines.
qsizetype forEachLine(const QString& path, const std::function<void(const QStringList&)>& visit) {
    constexpr qint64 largestList = 64 << 20;
    if (QFileInfo(path).size() > largestList) fail(u"It is larger than 64 MB, the limit."_s);
    CsvRows rows(readText(path), CsvRows::Spaces::MayPart);
    qsizetype lines = 0;
    while (rows.advance()) {
        if (rows.startsWith('#')) continue;
        ++lines;
        const QStringList fields = rows.texts();
        visit(fields.size() == 1 ? fields.first().simplified().split(u' ') : fields);
    }
    return lines;
}

bool isNumber(const QString& text) {
    return attributeValue(text).typeId() == QMetaType::LongLong;
}

QString folderOf(const FoundFile* file) {
    return QFileInfo(file->container).dir().dirName();
}

class Lists {
public:
    explicit Lists(FoundFiles& found) : found_(found) {
        for (FoundFile& file : found.files)
            for (const QString& path : {file.path, withoutExtension(file.path)})
                for (const int names : {0, -2, -1})
                    byEnd_[keyOf(path.section(u'/', names))] << &file;
    }

    /// Returns whether it was of use.
    bool read(const QString& path) {
        const QString name = QFileInfo(path).fileName();
        if (name.contains(classIndex)) return readClassIndex(path);
        if (name.contains(sequenceList)) return readSequences(path);
        if (const auto hmdb = hmdbList.match(name); hmdb.hasMatch())
            return readHmdb(path, hmdb.captured(1), u"split%1"_s.arg(hmdb.captured(2).toInt()));
        static const QRegularExpression numbered = anyCase(uR"((?:list|split)[-_ ]?(\d{1,3})(?!\d))"_s);
        const QRegularExpressionMatch number = numbered.match(name);
        return readSide(path, partIn(name).value_or(Part::Train),
                        number.hasMatch() ? u"split%1"_s.arg(number.captured(1).toInt()) : bundledSplitName);
    }

    void apply() {
        const bool byFolders = classByNumber_.isEmpty() && numbersStandForFolders();
        for (const auto& [file, className] : offers_.asKeyValueRange())
            if (file->className.isEmpty() && file->intervals.isEmpty())
                file->className = byFolders ? folderOf(file) : classByNumber_.value(className, className);
        for (const auto& [name, parts] : splits_.asKeyValueRange()) {
            if (clashing_.contains(name)) {
                found_.notes << u"The lists put a recording on two sides, so they make no split%1."_s.arg(
                    name == bundledSplitName ? QString() : u' ' + inQuotes(name));
                continue;
            }
            const bool hasTest = std::ranges::contains(parts, Part::Test);
            for (const auto& [file, part] : parts.asKeyValueRange())
                file->member.splits.insert(name, part == Part::Validation && !hasTest ? Part::Test : part);
        }
    }

private:
    static QString keyOf(const QString& path) { return path.normalized(QString::NormalizationForm_C).toCaseFolded(); }

    /// From the list's folder or else, since lists are often kept apart, by the end of its path if only one has that.
    /// A video and its flow may share a path.
    QList<FoundFile*> named(const QString& list, QString entry) const {
        entry.replace(u'\\', u'/');
        for (const QString& key : {QDir::cleanPath(QFileInfo(list).dir().filePath(entry)), entry.section(u'/', -2),
                                   withoutExtension(entry.section(u'/', -2))}) {
            const QList<FoundFile*> files = byEnd_.value(keyOf(key));
            if (!files.isEmpty() && std::ranges::all_of(files, [&](const FoundFile* file) {
                    return file == files.first() || file->importer->kind != files.first()->importer->kind ||
                           file->path == files.first()->path;
                }))
                return files;
        }
        return {};
    }

    /// Whether the lists only number the videos' class folders, whose names say more and serve unnumbered lines too.
    bool numbersStandForFolders() const {
        QSet<QString> numbers, folders;
        QSet<std::pair<QString, QString>> pairs;
        for (const auto& [file, label] : offers_.asKeyValueRange()) {
            if (label.isEmpty()) continue;
            if (!showsPictures(*file) || !isNumber(label)) return false;
            numbers << label;
            folders << folderOf(file);
            pairs.insert({label, folderOf(file)});
        }
        return pairs.size() > 1 && numbers.size() == pairs.size() && folders.size() == pairs.size();
    }

    void assign(FoundFile* file, const QString& split, Part part) {
        if (splits_[split].value(file, part) != part) clashing_ << split;
        splits_[split].insert(file, part);
    }

    /// Of no use unless it is mostly about these recordings, or names a fair share of them.
    bool readSide(const QString& path, Part part, const QString& split) {
        QList<std::pair<FoundFile*, QString>> listed;
        qsizetype labelColumn = -1;
        const qsizetype lines = forEachLine(path, [&](QStringList fields) {
            if (labelColumn < 0) labelColumn = fields.indexOf(anyCase(u"label|class|action"_s));
            constexpr int mostSpacesInName = 16;
            for (int spaces = 0;
                 spaces < mostSpacesInName && fields.size() > 1 && named(path, fields.first()).isEmpty(); ++spaces) {
                const QString word = fields.takeAt(1);
                fields.first() += u' ' + word;
            }
            for (FoundFile* file : named(path, fields.first())) {
                // TSN and MMAction2 give a folder's count of frames before its class.
                const bool countsFrames = file->importer->fileForEachFrame && fields.size() == 3 && isNumber(fields[1]);
                listed.emplaceBack(file, fields.value(labelColumn > 0 ? labelColumn : (countsFrames ? 2 : 1)));
            }
        });
        if (listed.isEmpty() || listed.size() < std::min(lines / 2, found_.files.size() / 8)) return false;
        for (const auto& [file, className] : std::as_const(listed)) {
            assign(file, split, part);
            if (offers_.value(file).isEmpty()) offers_.insert(file, className);
        }
        return true;
    }

    /// Each line is a file and a digit: 1 trains, 2 tests and 0 does neither. The list is surer of the class than a
    /// file's name is, whose title can end in a class's first word.
    bool readHmdb(const QString& path, const QString& className, const QString& split) {
        static const QRegularExpression line(uR"re((?m)^[ \t"]*(\S.*?)"?[ \t,;]+"?([012])"?[ \t\r,;]*$)re"_s);
        bool used = false;
        for (const QRegularExpressionMatch& match : line.globalMatch(linesOf(path))) {
            used = true;
            for (FoundFile* file : named(path, match.captured(1))) {
                file->className = className;
                if (match.captured(2) != u"0")
                    assign(file, split, match.captured(2) == u"1" ? Part::Train : Part::Test);
            }
        }
        return used || readSide(path, Part::Test, split);
    }

    /// As in "person01_boxing_d1 frames 1-95, 96-185". Frames count from 1, and a span includes its end.
    bool readSequences(const QString& path) const {
        static const QRegularExpression line(uR"re((?m)^[ \t"]*([^\s",;]+)[ \t",;]+frames(.*)$)re"_s),
            span(uR"((\d{1,9})\s*[-\x{2013}]\s*(\d{1,9}))"_s);
        bool used = false;
        for (const QRegularExpressionMatch& match : line.globalMatch(linesOf(path))) {
            used = true;
            QList<RowRange> spans;
            for (const QRegularExpressionMatch& frames : span.globalMatch(match.captured(2)))
                spans << RowRange{frames.captured(1).toLongLong() - 1, frames.captured(2).toLongLong()};
            for (FoundFile* file : named(path, match.captured(1)) + named(path, match.captured(1) + u"_uncomp"_s))
                file->actionFrames = spans;
        }
        return used;
    }

    bool readClassIndex(const QString& path) {
        forEachLine(path, [&](const QStringList& fields) {
            if (fields.size() > 1) classByNumber_.insert(fields.first(), fields.mid(1).join(u' '));
        });
        return !classByNumber_.isEmpty();
    }

    static QString linesOf(const QString& path) { return QString::fromUtf8(readText(path)).replace(u'\r', u'\n'); }

    FoundFiles& found_;
    QHash<QString, QList<FoundFile*>> byEnd_; ///< By the whole path, its last two names and its last.
    QMap<QString, QHash<FoundFile*, Part>> splits_;
    QSet<QString> clashing_;
    QHash<FoundFile*, QString> offers_;
    QHash<QString, QString> classByNumber_;
};

} // namespace

bool isListFile(const QString& path) {
    static const QRegularExpression text = anyCase(uR"(\.(txt|csv|tsv|lst)\z)"_s);
    const QString name = QFileInfo(path).fileName();
    return name.contains(text) && (partIn(name) || name.contains(sequenceList) || name.contains(classIndex));
}

void applyListFiles(FoundFiles& found) {
    QStringList paths = found.otherFiles;
    paths.removeIf(std::not_fn(isListFile));
    if (paths.isEmpty()) return;
    Lists lists(found);
    for (const QString& path : std::as_const(paths)) {
        const auto used = attempt([&] { return lists.read(path); });
        if (!used) found.notes << u"%1 cannot be read as a list. %2"_s.arg(path, used.error().message);
        if (used.value_or(false)) found.otherFiles.removeAll(path);
    }
    lists.apply();
}

} // namespace kinelens
