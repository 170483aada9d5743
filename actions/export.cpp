#include "actions/export.h"

#include "core/files.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "importers/skeleton/writers.h"

#include <QDir>
#include <QRegularExpression>

namespace kinelens {
namespace {

QString formatOf(const ExportRequest& request) {
    if (request.format.isEmpty()) return request.path.endsWith(u".pkl", Qt::CaseInsensitive) ? u"pyskl"_s : u"npy"_s;
    if (!exportFormats().contains(request.format))
        refuse(u"There is no format %1. Choose from: %2."_s.arg(inQuotes(request.format), exportFormats().join(u", ")));
    return request.format;
}

class Export {
public:
    Export(const Project& project, const ExportRequest& request, JobContext& job)
        : project_(project), job_(job), catalog_(loadCatalog(project)), clips_(planExport(catalog_, request)),
          splits_(loadSplits(project)) {
        splits_.removeIf([&](const Split& split) {
            return std::ranges::none_of(clips_, [&](const Clip* clip) { return split.parts.contains(clip->id); });
        });
    }

    qsizetype count() const { return clips_.size(); }

    /// A class's number is its place in the project's list. pyskl tests on the list that it calls val.
    void writePyskl(QIODevice& file) const {
        PickleWriter pickle(file);
        pickle.begin();
        pickle.text(u"split"_s);
        pickle.begin();
        for (const Split& split : splits_)
            for (const bool tested : {false, true}) {
                QStringList ids;
                for (const Clip* clip : clips_)
                    if (!clip->label.isEmpty() && split.parts.contains(clip->id) &&
                        (split.parts[clip->id] == Part::Test) == tested)
                        ids << clip->id;
                pickle.text(split.name + (tested ? u"_val"_s : u"_train"_s));
                pickle.texts(ids);
            }
        pickle.endDict();
        pickle.text(u"annotations"_s);
        pickle.begin();
        const QStringList classes = catalog_.classNames();
        forEachClip([&](const Clip& clip, const Stream& stream) {
            const QString name = catalog_.className(clip.label);
            writeAnnotation(pickle, {.id = clip.id, .label = classes.indexOf(name), .className = name},
                            dynamic_cast<const SkeletonStream&>(stream).asRecorded());
        });
        pickle.endList();
        pickle.endDict();
        pickle.finish();
    }

    /// A file for each clip, and a table that `import --labels` reads.
    void writeFolder(const QDir& folder, const Exporter& exporter) const {
        static const QRegularExpression unsafe(uR"([^\w. ~-]|\A[-. ])"_s,
                                               QRegularExpression::UseUnicodePropertiesOption);
        makeFolder(folder.path());
        const QStringList attributes = catalog_.attributeNames();
        QStringList header = QStringList{u"file"_s, u"id"_s, u"label"_s} + attributes;
        for (const Split& split : splits_)
            header << u"split_"_s + split.name;
        QString table = csvLine(header);
        QSet<QString> taken{u"labels"_s};
        forEachClip([&](const Clip& clip, const Stream& stream) {
            const QString plain = clip.id.left(60).replace(unsafe, u"_"_s);
            QString stem = plain;
            for (int number = 2; taken.contains(stem.toCaseFolded()); ++number)
                stem = plain + u'~' + QString::number(number);
            taken << stem.toCaseFolded();
            QStringList row{stem + u'.' + exporter.name, clip.id, catalog_.className(clip.label)};
            exporter.write(stream, {.doubtfulAsMissing = true}, folder.filePath(row.first()));
            for (const QString& name : attributes)
                row << clip.attributes.value(name).toString();
            for (const Split& split : splits_)
                row << (split.parts.contains(clip.id) ? nameOf(split.parts[clip.id]) : QString());
            table += csvLine(row);
        });
        writeFile(folder.filePath(u"labels.csv"_s), table.toUtf8());
    }

private:
    static QString csvLine(QStringList fields) {
        std::ranges::transform(fields, fields.begin(), csvField);
        return fields.join(u',') + u'\n';
    }

    template <typename Visit>
    void forEachClip(const Visit& visit) const {
        for (qsizetype index = 0; index < clips_.size(); ++index) {
            job_.stopIfCancelled();
            visit(*clips_[index], *project_.openStream(*clips_[index]->stream(skeletonKindName)));
            job_.report({.stage = u"Exporting"_s, .done = index + 1, .total = clips_.size()});
        }
    }

    const Project& project_;
    JobContext& job_;
    Catalog catalog_;
    QList<const Clip*> clips_;
    QList<Split> splits_;
};

} // namespace

void convert(Recording recording, const QString& path, const WriteOptions& options) {
    const Exporter& exporter = exporters(recording.kind).get(QFileInfo(path).suffix().toLower());
    exporter.write(*openStream(std::move(recording)), options, path);
}

QStringList exportFormats() {
    return {u"pyskl"_s, u"npy"_s, u"csv"_s};
}

QList<const Clip*> planExport(const Catalog& catalog, const ExportRequest& request) {
    const bool oneFile = formatOf(request) == u"pyskl";
    const QFileInfo place(request.path);
    if (request.path.isEmpty()) refuse(oneFile ? u"Name a file to write."_s : u"Name a folder to write in."_s);
    if (place.exists() && place.isDir() == oneFile)
        refuse((oneFile ? u"%1 is a folder, and pyskl's format is one file."_s
                        : u"%1 is a file, and this format needs a folder."_s)
                   .arg(request.path));
    if (place.exists() && !request.overwrite && (oneFile || !QDir(request.path).isEmpty()))
        refuse(u"%1 is there already. Choose another name, or allow overwriting."_s.arg(request.path));
    QList<const Clip*> clips = selectClips(catalog, request.where);
    clips.removeIf([](const Clip* clip) { return clip->stream(skeletonKindName) == nullptr; });
    if (clips.isEmpty()) refuse(u"There is no clip with a skeleton to export."_s);
    return clips;
}

qsizetype exportClips(const Project& project, const ExportRequest& request, JobContext& job) {
    const Export clips(project, request, job);
    if (const QString format = formatOf(request); format == u"pyskl")
        writeFile(request.path, [&](QIODevice& file) { clips.writePyskl(file); });
    else
        clips.writeFolder(request.path, exporters(skeletonKindName).get(format));
    return clips.count();
}

} // namespace kinelens
