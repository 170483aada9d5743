#include "actions/export.h"
#include "actions/label.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "tests/support/skeleton_files.h"
#include "tests/support/synthetic_project.h"

#include <QImage>

using namespace kinelens;
using namespace kinelens::testing;

class ExportTest : public QObject, ScratchFiles {
    Q_OBJECT

    std::unique_ptr<Project> project_;
    JobContext job_;

    static constexpr auto oddLabel = "=1+1, \"so\""_L1;

    static Skeletons skeletonsIn(const Project& project, const Clip& clip) {
        return dynamic_cast<const SkeletonStream&>(*project.openStream(clip.streams.first())).read();
    }

private Q_SLOTS:
    void initTestCase() {
        project_ = std::make_unique<Project>(Project::openOrCreate(folder_.filePath(u"project"_s)));
        importPaths(*project_, {writeSmallDataset(folder_.filePath(u"clips"_s))});
        labelClips(*project_, {u"synthetic_a1_s09_t1"_s}, oddLabel);
    }

    void whatIsExportedImportsTheSame() {
        const Catalog original = loadCatalog(*project_);
        for (const QString& format : {u"pyskl"_s, u"npy"_s, u"csv"_s}) {
            const QString path = folder_.filePath(format + (format == u"pyskl" ? u".pkl"_s : QString()));
            const ExportRequest request{.path = path, .format = format, .where = u"subject in (1, 9)"_s};
            QCOMPARE(exportClips(*project_, request, job_).clips, 16);
            VERIFY_CONTAINS(errorOf([&] { exportClips(*project_, request, job_); }), "there already");

            const Project again = Project::openOrCreate(folder_.filePath(u"again "_s + format));
            importFiles(
                again,
                findFiles({.paths = {path}, .labels = format == u"pyskl" ? QString() : path + u"/labels.csv"_s}, job_),
                job_);
            const Catalog catalog = loadCatalog(again);
            QCOMPARE(catalog.clips().size(), 16);
            QCOMPARE(std::ranges::count(loadSplits(again).first().parts, Part::Test), 8);
            for (const Clip& clip : catalog.clips()) {
                QCOMPARE(catalog.className(clip.label), original.className(original.clip(clip.id).label));
                QCOMPARE(clip.streams[0].details[u"layout"].toString(), u"kinect-v2"_s);
                QCOMPARE(largestDistance(skeletonsIn(again, clip), skeletonsIn(*project_, original.clip(clip.id))), 0);
            }
        }
        VERIFY_CONTAINS(QString(readBytes(folder_.filePath(u"csv/labels.csv"_s))), "\"'=1+1, \"\"so\"\"\"");
    }

    void peopleAndMissingJointsSurviveConversion() {
        const Recording original = read(u"two.csv"_s, "frame,person,a_x,a_y,b_x,b_y\n0,p,100,200,110,210\n0,q,500,200,,"
                                                      "\n1,p,101,200,111,210\n2,q,502,200,512,210\n");
        for (const char* name : {"out.npy", "out.csv", "out.pkl"}) {
            convert(original, folder_.filePath(name), {});
            QCOMPARE(largestDistance(asStored(readRecording(folder_.filePath(name)).recording), asStored(original)), 0);
        }
        convert(original, folder_.filePath(u"one.npy"_s), {.frame = 2});
        QCOMPARE(asStored(readRecording(folder_.filePath(u"one.npy"_s)).recording).points.size(), 2U);
        VERIFY_CONTAINS(errorOf([&] { convert(original, folder_.filePath(u"x.png"_s), {.frame = 3}); }), "from 0 to 2");
        VERIFY_CONTAINS(errorOf([&] { convert(original, folder_.filePath(u"x.doc"_s), {}); }), "Choose from: npy");

        convert(original, folder_.filePath(u"x.png"_s), {.frame = 0});
        const QImage picture(folder_.filePath(u"x.png"_s));
        QCOMPARE(picture.pixel(48, 313), qRgb(0x00, 0x72, 0xB2)); // the first person, on the left as in the image
    }

    void aTableOfLabelsSaysWhatIsWrongWithIt() {
        const auto labelled = [&](const QByteArray& table) {
            return findFiles(
                {.paths = {folder_.filePath(u"clips"_s)}, .labels = put(folder_.filePath(u"labels.txt"_s), table)},
                job_);
        };
        const FoundFiles found = labelled("File;Class;Room\r\nsynthetic_a1_s01_t1.skeleton; jump ;07\r\n");
        QCOMPARE(found.files[0].className, u"jump"_s);
        QCOMPARE(found.files[0].attributes[u"room"_s], QVariant(7));
        VERIFY_CONTAINS(found.notes.join(u' '), "does not list 95 recordings");
        VERIFY_CONTAINS(errorOf([&] { labelled("id,label\nx,a\n"); }), "lists none");
        VERIFY_CONTAINS(errorOf([&] { labelled("id,label\nx,a\nx,b\n"); }), "Line 3");
        VERIFY_CONTAINS(errorOf([&] { labelled("x,a\n"); }), "must name a column");
    }
};

KINELENS_TEST(ExportTest);
#include "export_test.moc"
