#include "actions/annotations/class_edits.h"
#include "actions/export.h"
#include "core/files.h"
#include "importers/annotations/formats.h"
#include "tests/support/annotated_project.h"
#include "tests/support/video_files.h"

#include <highfive/highfive.hpp>

using namespace kinelens;
using namespace kinelens::testing;

class AnnotationExchangeTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder_;
    JobContext job_;

    QString path(const QString& name) const { return folder_->filePath(name); }

    /// Two synthetic videos of two seconds.
    Project videos(const QString& name) const {
        Project project = Project::openOrCreate(path(name));
        if (!QFileInfo::exists(path(u"videos"_s)))
            for (const int seed : {1, 2})
                putVideo(path(u"videos/my %1.mp4"_s.arg(seed)), 50, {1, 0}, seed);
        importPaths(project, {path(u"videos"_s)});
        return project;
    }

    std::pair<QString, ExportResult> exported(const Project& project, const QString& format) {
        const QString suffix = exportFormats().get(format).suffix,
                      place = path(newUuid() + (suffix.isEmpty() ? suffix : u'.' + suffix));
        return {place, exportClips(project, {.path = place, .format = format}, job_)};
    }

    void checkNothingChanges(const Project& project, const QString& what) {
        const qsizetype edits = loadHistory(project).size(), clips = loadCatalog(project).clips().size();
        for (const QString& format : annotationWriters().names()) {
            const ImportResult again = importPaths(project, {exported(project, format).first});
            QVERIFY2(again.problems.isEmpty(), qPrintable(what + u' ' + format + u' ' + again.problems.value(0).text));
            QVERIFY2(loadHistory(project).size() == edits && loadCatalog(project).clips().size() == clips,
                     qPrintable(u"%1 as %2: %3"_s.arg(
                         what, format, describeEdit(loadHistory(project).first(), loadCatalog(project)))));
        }
    }

private Q_SLOTS:
    void init() { folder_ = std::make_unique<QTemporaryDir>(); }

    void importingAnOldExportUndoesNoEdit() {
        const Project project = videos(u"p"_s);
        mark(project, u"my 1"_s, u"walk"_s, 0.4, 0.8, {.note = u"1,2,3,4,5,6,7,8,9,"_s.repeated(9)});
        const QString gone = mark(project, u"my 1"_s, u"sit"_s, 1, 1.2), file = exported(project, u"xlsx"_s).first;
        applyChanges(project, classChanges(project, u"walk"_s, ClassPart::Name, u"walking"_s));
        applyChanges(project, {Change{Topic::Interval, u"my 1"_s, gone}});
        const QStringList before = contentsOf(project);
        QVERIFY(importPaths(project, {file}).problems.isEmpty());
        QCOMPARE(contentsOf(project), before);
    }

    void aRowForAnotherFolderLabelsNothing() {
        const Project project = videos(u"p"_s);
        const QString sheet = put(path(u"labels.csv"_s), "file,class,class_name,t_start,duration (msec)\n"
                                                         "videos/my 1.mp4,0,wave,1,500\nother/my 1.mp4,1,kick,0,100\n");
        QCOMPARE(importPaths(project, {sheet}).unmatched, QStringList{u"other/my 1.mp4"_s});
        const Catalog catalog = loadCatalog(project);
        const QList<Interval>& intervals = catalog.clip(u"my 1"_s).intervals;
        QCOMPARE(intervals.size(), 1);
        QCOMPARE(catalog.className(intervals[0].label), u"wave"_s);
        QCOMPARE(intervals[0].endUs, 1'500'000);
    }

    void aDataSetIsCutAtOneTier() {
        const Project project = videos(u"p"_s);
        mark(project, u"my 1"_s, u"left"_s, 0.4, 0.8, {.tier = u"hand"_s});
        mark(project, u"my 1"_s, u"right"_s, 1, 1.4, {.tier = u"hand"_s});
        mark(project, u"my 1"_s, u"sit"_s, 0.4, 0.8, {.tier = u"posture"_s});
        const ExportResult result = exported(project, u"folders"_s).second;
        QCOMPARE(result.clips, 2);
        VERIFY_CONTAINS(result.losses.join(u' '), "1 interval on other tiers");
        QCOMPARE(exported(project, u"elan"_s).second.clips, 2); // also the one that nobody has labelled
    }

    void everyRealFileImportsAndSurvivesEveryExport() {
        const QString folder = realData(u"video/annotations"_s);
        if (folder.isEmpty()) return;
        for (const auto& file :
             QDirListing(folder, QDirListing::IteratorFlag::Recursive | QDirListing::IteratorFlag::FilesOnly)) {
            const Project project = Project::openOrCreate(path(newUuid()));
            const ImportResult result = importPaths(project, {file.filePath()});
            QVERIFY2(result.problems.isEmpty(), qPrintable(file.fileName()));
            QCOMPARE(result.annotated, readRecording(file.filePath()).recording.details[u"intervals"].toInteger());
            QCOMPARE(importPaths(project, {file.filePath()}).annotated, 0);
            if (result.bareClips < 200 &&
                (!file.fileName().endsWith(u"_test.txt") || file.fileName().startsWith(u"Golf")) &&
                !file.fileName().startsWith(u"opossum"))
                checkNothingChanges(project, file.fileName());
        }
    }

    void eachFormatBringsBackWhatItHolds() {
        const Project project = videos(u"project"_s);
        applyChanges(project, fieldChanges(u"hand"_s, u"choice"_s, u"left,right"_s));
        labelClips(project, {u"my 1"_s}, u"=a & <b>, \"c\""_s);
        edit(project, std::bind_back(remarkChanges, u"my 1"_s, QString(),
                                     QMap<QString, QString>{{u"note"_s, u"dark"_s}, {u"hand"_s, u"left"_s}}));
        mark(project, u"my 1"_s, u"walk"_s, 0.2, 1);
        mark(project, u"my 1"_s, u"walk"_s, 0.6, 2);
        mark(project, u"my 2"_s, u"写"_s, 0.4, 0.8,
             {.tier = u"hands"_s, .person = u"2"_s, .note = u"@home"_s, .fields = {{u"hand"_s, u"right"_s}}});
        mark(project, u"my 2"_s, u"blink"_s, 1.2, 1.2);
        checkNothingChanges(project, u"ours"_s);
        for (const AnnotationWriter& writer : annotationWriters()) {
            const auto [place, result] = exported(project, writer.name);
            const Project other = videos(writer.name);
            applyChanges(other, fieldChanges(u"hand"_s, u"choice"_s, u"left,right"_s));
            QCOMPARE(importPaths(other, {place}).annotated, 4);
            QCOMPARE(result.losses.isEmpty(), contentsOf(other) == contentsOf(project));
            const Interval back = loadCatalog(other).clip(u"my 2"_s).intervals.first();
            QCOMPARE(std::pair(back.beginUs, back.endUs), std::pair(400'000LL, 800'000LL));
            const QString losses = result.losses.join(u' ');
            QCOMPARE(back.tier == u"hands", !losses.contains(u"interval's tier"));
            QCOMPARE(back.person == u"2", !losses.contains(u"interval's person"));
            QCOMPARE(back.note == u"@home", !losses.contains(u"interval's note"));
            QCOMPARE(back.fields.contains(u"hand"), !losses.contains(u"interval's fields"));
        }
        const QStringList rows = QString(readBytes(exported(project, u"frames"_s).first)).split(u'\n');
        QCOMPARE(rows.size(), 102);
        QVERIFY2(rows[5].endsWith(u",,") && rows[6].endsWith(u",walk,") && rows[16].endsWith(u",walk | walk,"),
                 qPrintable(rows[16]));
    }

    void aSheetOverridesNamesButNotPeople() {
        putVideo(path(u"in/walk/a.mp4"_s));
        putVideo(path(u"in/run/b.mp4"_s), 7);
        const Project project = Project::openOrCreate(path(u"project"_s));
        importPaths(project, {path(u"in"_s)});
        labelClips(project, {u"b"_s}, u"walk"_s);
        const ImportResult result = importFiles(
            project, findFiles({.labels = put(path(u"a.csv"_s), "clip,label\nA.MP4,jump\nb,jump\nc,jump\n")}, job_),
            job_);
        const Catalog catalog = loadCatalog(project);
        QCOMPARE(catalog.className(catalog.clip(u"a"_s).label), u"jump"_s);
        QCOMPARE(catalog.className(catalog.clip(u"b"_s).label), u"walk"_s);
        QCOMPARE(result.unmatched, QStringList{u"c"_s});
    }

    void framesGetTheirTimesWhenTheRecordingComes() {
        const Project project = Project::openOrCreate(path(u"project"_s));
        const QString sheet = put(path(u"a.csv"_s), "clip,label,start_frame,end_frame\nmy 1.mp4,walk,5,9\n");
        importPaths(project, {sheet});
        videos(u"project"_s);
        const Interval timed = loadCatalog(project).clip(u"my 1"_s).intervals.first();
        QCOMPARE(std::pair(timed.beginUs, timed.endUs), std::pair(200'000LL, 400'000LL));
        applyChanges(project, {{Topic::Interval, u"my 1"_s, timed.id}});
        QCOMPARE(importPaths(project, {sheet}).annotated, 0);
    }

    void aDataSetIsCutAtItsIntervals() {
        const Project project = videos(u"project"_s);
        mark(project, u"my 1"_s, u"slow walk"_s, 0.4, 1);
        labelClips(project, {u"my 2"_s}, u"../run"_s);
        const QDir folders(exported(project, u"folders"_s).first);
        const auto cut = videoAt(folders.filePath(u"slow walk/my 1_0.400.mp4"_s));
        QCOMPARE(cut->frameTimes().size(), 15U);
        QCOMPARE(cut->frameTimes()[1], 40'000);
        QCOMPARE_LT(meanDifference(cut->pictureAt(0)({64, 48}, QImage::Format_RGB32), texture({64, 48}, {10, 0}, 1)),
                    3);
        QCOMPARE(readBytes(folders.filePath(u"_._run/my 2.mp4"_s)), readBytes(path(u"videos/my 2.mp4"_s)));
        QCOMPARE(readBytes(exported(project, u"mmaction2"_s).first + u"/all.txt"_s),
                 "slow_walk/my_1_0.400.mp4 0\n_._run/my_2.mp4 1\n");

        const HighFive::File file(exported(project, u"hdf5"_s).first.toStdString());
        QCOMPARE(file.getDataSet("samples/000000/video/frames").getDimensions(),
                 (std::vector<std::size_t>{15, 48, 64, 3}));
        QCOMPARE(file.getGroup("samples/000000").getAttribute("label").read<std::string>(), "slow walk");

        const Project takes = projectOfTakes(path(u"takes"_s), 1, true),
                      again = Project::openOrCreate(path(u"again"_s));
        QCOMPARE(importPaths(again, {exported(takes, u"pyskl"_s).first}).labelled, 6);
        const Interval first = loadCatalog(takes).clips().first().intervals.first();
        QCOMPARE(loadCatalog(again).clips().first().streams.first().details[u"frames"].toInteger(),
                 qRound64(3e-5 * static_cast<double>(first.endUs - first.beginUs)));
    }
};

KINELENS_TEST(AnnotationExchangeTest);
#include "annotation_exchange_test.moc"
