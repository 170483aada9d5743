#include "actions/export_data_set.h"

#include "actions/nobody.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "core/store/growing_arrays.h"
#include "core/video/video_stream.h"
#include "importers/skeleton/writers.h"
#include "importers/stream_arrays.h"

#include <QDir>

namespace kinelens {
namespace {

class DataSet {
public:
    DataSet(const Project& project, const Catalog& samples, const ExportFormat& format, JobContext& job)
        : project_(project), samples_(samples), format_(format), job_(job), splits_(loadSplits(project)) {
        splits_.removeIf([&](const Split& split) {
            return std::ranges::none_of(samples.clips(),
                                        [&](const Clip& clip) { return split.parts.contains(clip.wholeId()); });
        });
    }

    /// A class's number is its place in the project's list.
    void writePyskl(QIODevice& file) const {
        PickleWriter pickle(file);
        pickle.begin();
        pickle.text(u"split"_s);
        pickle.begin();
        for (const auto& [name, clips] : lists()) {
            QStringList ids;
            for (const Clip* clip : clips)
                ids << clip->id;
            pickle.text(name);
            pickle.texts(ids);
        }
        pickle.endDict();
        pickle.text(u"annotations"_s);
        pickle.begin();
        forEachStream([&](const Clip& clip, const StreamInfo&, const Stream& stream) {
            writeAnnotation(pickle,
                            {.id = clip.id, .label = numberOf(clip), .className = samples_.className(clip.label)},
                            dynamic_cast<const SkeletonStream&>(stream).asRecorded());
        });
        pickle.endList();
        pickle.endDict();
        pickle.finish();
    }

    /// A file for each stream, and a table that `import --labels` reads.
    void writeFolder(const QDir& folder) const {
        const bool forMmaction = format_.name == u"mmaction2", byClass = forMmaction || format_.kind.isEmpty();
        const auto plain = [&](QString name) {
            return forMmaction ? name.replace(u' ', u'_') : name;
        }; // its lists part at spaces
        FileNames names, folderNames;
        names.take(u"labels"_s);
        QHash<QString, QString> classFolders, stems, paths;
        const QStringList attributes = samples_.attributeNames();
        QStringList header = QStringList{u"file"_s, u"id"_s, u"label"_s} + attributes;
        for (const Split& split : splits_)
            header << u"split_"_s + split.name;
        QString table = csvLine(header);
        forEachStream([&](const Clip& clip, const StreamInfo& info, const Stream& stream) {
            if (byClass && !classFolders.contains(clip.label))
                classFolders[clip.label] = folderNames.take(plain(samples_.className(clip.label))) + u'/';
            const QString name =
                clip.id + (info.role.startsWith(info.kind) ? info.role.mid(info.kind.size()) : u'-' + info.role);
            if (!stems.contains(name)) stems[name] = names.take(plain(name));
            makeFolder(folder.filePath(classFolders.value(clip.label)));
            const QString stem = classFolders.value(clip.label) + stems[name];
            QStringList row{paths[clip.id] = stem + u'.' + writeStream(info, stream, folder.filePath(stem)), clip.id,
                            samples_.className(clip.label)};
            for (const QString& attribute : attributes)
                row << clip.attributes.value(attribute).toString();
            for (const Split& split : splits_)
                row << partOf(clip, split);
            table += csvLine(row);
        });
        writeFile(folder.filePath(u"labels.csv"_s), table.toUtf8());
        if (forMmaction) writeMmactionLists(folder, paths);
    }

    void writeHdf5(const QString& path) const {
        GrowingArrays file(QFileInfo(path).path(), u"samples"_s);
        forEachStream([&](const Clip& clip, const StreamInfo& info, const Stream& stream) {
            const std::string group = QString::asprintf("%06lld", samples_.indexOf(clip.id)).toStdString();
            forEachRows(stream, [&](const std::string& name, const Array& rows) {
                job_.stopIfCancelled();
                file.append(std::format("{}/{}/{}", group, info.role.toStdString(), name), rows);
            });
            QVariantMap facts = clip.attributes;
            facts.insert(clip.fields.toVariantMap());
            facts.insert({{u"id"_s, clip.id},
                          {u"clip"_s, clip.wholeId()},
                          {u"label"_s, samples_.className(clip.label)},
                          {u"label_index"_s, numberOf(clip)}});
            if (clip.piece) facts.insert({{u"begin_us"_s, clip.piece->beginUs}, {u"end_us"_s, clip.piece->endUs}});
            for (const Split& split : splits_)
                facts[u"split_"_s + split.name] = partOf(clip, split);
            file.describe(group, facts);
        });
        file.keepAs(path);
    }

    QStringList losses() const {
        QStringList all;
        if (unreadable_.size() == streams_) fail(unreadable_.first());
        if (!unreadable_.isEmpty())
            all << u"Left out %1 that could not be read: %2"_s.arg(counted(unreadable_.size(), u"recording"_s),
                                                                   someOf(unreadable_, 3));
        if (encoded_ > 0)
            all << u"%1 had to be encoded anew, as MPEG-4 at an even rate and without sound."_s.arg(
                counted(encoded_, u"video"_s));
        if (simulated_ > 0)
            all << u"The events of %1 are simulated, which only their names say."_s.arg(
                counted(simulated_, u"recording"_s));
        return all;
    }

private:
    qint64 numberOf(const Clip& clip) const { return samples_.classNames().indexOf(samples_.className(clip.label)); }
    static QString partOf(const Clip& clip, const Split& split) {
        return split.parts.contains(clip.wholeId()) ? nameOf(split.parts[clip.wholeId()]) : QString();
    }

    /// Two for each split. pyskl and MMAction2 test on the one that they call val.
    QList<std::pair<QString, QList<const Clip*>>> lists() const {
        QList<std::pair<QString, QList<const Clip*>>> all;
        for (const Split& split : splits_)
            for (const bool tested : {false, true}) {
                QList<const Clip*>& clips =
                    all.emplaceBack(split.name + (tested ? u"_val"_s : u"_train"_s), QList<const Clip*>()).second;
                for (const Clip& clip : samples_.clips())
                    if (const QString part = partOf(clip, split);
                        !clip.label.isEmpty() && !part.isEmpty() && (part == nameOf(Part::Test)) == tested)
                        clips << &clip;
            }
        return all;
    }

    void writeMmactionLists(const QDir& folder, const QHash<QString, QString>& paths) const {
        auto all = lists();
        QList<const Clip*>& every = all.emplaceBack(u"all"_s, QList<const Clip*>()).second;
        for (const Clip& clip : samples_.clips())
            every << &clip;
        for (FileNames names; const auto& [name, clips] : std::as_const(all)) {
            QString lines;
            for (const Clip* clip : clips)
                if (paths.contains(clip->id)) lines += paths[clip->id] + u" %1\n"_s.arg(numberOf(*clip));
            writeFile(folder.filePath(names.take(name) + u".txt"_s), lines.toUtf8());
        }
        writeFile(folder.filePath(u"label_map.txt"_s), (samples_.classNames().join(u'\n') + u'\n').toUtf8());
    }

    /// Returns the suffix that it added. A whole video is copied as it is.
    QString writeStream(const StreamInfo& info, const Stream& stream, const QString& stem) const {
        if (const QFileInfo source(project_.storedStream(info).details.value(fileKey).toString());
            !info.cut && source.isFile()) {
            const QString copy = stem + u'.' + source.suffix();
            if (QFileInfo(copy) != source) copyFile(source.filePath(), copy);
            return source.suffix();
        }
        const QString suffix = exporters(info.kind).find(format_.name) != nullptr && !format_.kind.isEmpty()
                                   ? format_.name
                                   : usualSuffixOf(info.kind);
        encoded_ += info.kind == videoKindName ? 1 : 0;
        exporters(info.kind).get(suffix).write(
            stream, {.doubtfulAsMissing = true, .upright = true, .onRows = [&](qint64) { job_.stopIfCancelled(); }},
            stem + u'.' + suffix);
        return suffix;
    }

    void forEachStream(const std::function<void(const Clip&, const StreamInfo&, const Stream&)>& visit) const {
        for (qsizetype done = 0; const Clip& clip : samples_.clips()) {
            job_.stopIfCancelled();
            for (const StreamInfo& info : clip.streams) {
                if (!format_.kind.isEmpty() && &info != clip.stream(format_.kind)) continue;
                ++streams_;
                simulated_ += info.isSimulated() ? 1 : 0;
                const auto stream = attempt([&] {
                    project_.storedStream(info).existingFile();
                    if (showsNobody(project_, info)) fail(u"Nobody is in it."_s);
                    return project_.openStream(info);
                });
                if (stream)
                    visit(clip, info, **stream);
                else
                    unreadable_ << clip.id + u": "_s + stream.error().message;
            }
            job_.report({.stage = u"Exporting"_s, .done = ++done, .total = samples_.clips().size()});
        }
    }

    const Project& project_;
    const Catalog& samples_;
    const ExportFormat& format_;
    JobContext& job_;
    QList<Split> splits_;
    mutable QStringList unreadable_;
    mutable qsizetype streams_ = 0;
    mutable qsizetype encoded_ = 0;
    mutable qsizetype simulated_ = 0;
};

} // namespace

QStringList exportDataSet(const Project& project, const Catalog& samples, const ExportFormat& format,
                          const QString& path, JobContext& job) {
    const DataSet set(project, samples, format, job);
    if (format.name == u"pyskl")
        writeFile(path, [&](QIODevice& file) { set.writePyskl(file); });
    else if (format.name == u"hdf5")
        set.writeHdf5(path);
    else
        set.writeFolder(path);
    return set.losses();
}

} // namespace kinelens
