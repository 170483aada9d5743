#include "core/files.h"
#include "importers/annotations/formats.h"
#include "importers/containers/workbook.h"
#include "tests/support/test_support.h"

#include <QStringEncoder>

using namespace kinelens;
using namespace kinelens::testing;

class AnnotationFormatsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    static Annotations read(const QString& path) {
        const Importer* importer = recognise(path);
        if (importer == nullptr || !importer->annotate) fail(path + u" is not taken for annotations."_s);
        return importer->annotate(path);
    }

    QString sheet(const QByteArray& contents) const {
        return linesOf(readSheet(put(folder_.filePath(u"sheet.csv"_s), contents)));
    }

    static QString linesOf(const Annotations& annotations) {
        QStringList lines;
        for (const AnnotatedClip& clip : annotations.clips) {
            if (!clip.label.isEmpty()) lines << clip.name + u'=' + clip.label;
            for (const Interval& one : clip.intervals)
                lines << u"%1 %2 %3"_s.arg(clip.name, wordingOf(one),
                                           one.awaitedFrames
                                               ? u"%1f %2f"_s.arg(one.awaitedFrames->begin).arg(one.awaitedFrames->end)
                                               : secondsText(one.beginUs) + u' ' + secondsText(one.endUs));
        }
        return lines.join(u"; ");
    }

private Q_SLOTS:
    void realFilesGiveTheirCounts_data() {
        QTest::addColumn<int>("clips");
        QTest::addColumn<int>("intervals");
        QTest::newRow("video/annotations/elan/sample_3.0.eaf") << 1 << 8778;
        QTest::newRow("video/annotations/elan/fables_01_03_aesop_64kb.eaf") << 1 << 97;
        QTest::newRow("video/annotations/elan/test.eaf") << 1 << 43;
        QTest::newRow("video/annotations/cvat/for_video/annotations.xml") << 1 << 4;
        QTest::newRow("video/annotations/activitynet/sample_detection_prediction.json") << 4926 << 7654;
        QTest::newRow("video/annotations/thumos14/gt.json") << 410 << 6318;
        QTest::newRow("video/annotations/charades/Charades_v1_test_200.csv") << 199 << 1834;
        QTest::newRow("skeleton/utkinect/actionLabel.txt") << 20 << 199;
    }

    void realFilesGiveTheirCounts() {
        QFETCH(int, clips);
        QFETCH(int, intervals);
        const QString path = realData(QString(QTest::currentDataTag()));
        if (path.isEmpty()) return;
        const Annotations annotations = read(path);
        QCOMPARE(annotations.clips.size(), clips);
        QCOMPARE(annotations.intervalCount(), intervals);
    }

    void whatIsAmissInRealFilesIsSaid() {
        const QDir folder(realData(u"video/annotations"_s));
        if (QTest::currentTestResolved()) return;
        VERIFY_CONTAINS(read(folder.filePath(u"charades/Charades_v1_test_200.csv"_s)).notes.join(u' '),
                        "584 intervals ended after");
        VERIFY_CONTAINS(read(folder.filePath(u"boris/test.boris"_s)).notes.join(u' '),
                        "1 interval started and never stopped");
        qsizetype lines = 0;
        for (const QFileInfo& file : QDir(folder.filePath(u"thumos14"_s)).entryInfoList({u"*.txt"_s}))
            lines += read(file.filePath()).intervalCount();
        QCOMPARE(lines, 3457);
    }

    void sheetsAreReadAsPeopleSaveThem() {
        const QString expected = u"a.mp4=wave; b 写 1.500 62.500"_s,
                      plain = u"clip,label,start,end\na.mp4,wave,,\nb,写,1.5,62.5\n"_s;
        QCOMPARE(sheet(plain.toUtf8()), expected);
        QCOMPARE(sheet(QStringEncoder(QStringEncoder::Utf16LE,
                                      QStringEncoder::Flag::WriteBom)(QString(plain).replace(u',', u'\t'))),
                 expected);
        QCOMPARE(sheet("\xEF\xBB\xBFMy labels;;;\r\n\r\n File name ; CLASS ;Start (s);End "
                       "Time\r\n;;;\r\na.mp4;wave\r\nb; 写 ;1,5;1:02,5\r\n"),
                 expected);
        QCOMPARE(sheet("video|action|onset_ms|offset_ms\na.mp4|wave||\nb|写|1.5e3|62500\nTotal||1500|62500"), expected);
        writeWorkbook(folder_.filePath(u"a.xlsx"_s),
                      {{"Clip", "Label", "From", "To"}, {"a.mp4", "wave"}, {"b", "写", "1.5", "62.5"}}, {2, 3});
        QCOMPARE(linesOf(read(folder_.filePath(u"a.xlsx"_s))), expected);
        QCOMPARE(sheet("clip,label,start frame,end frame\nb,x,3,5\nb,y,7,\n"), u"b x 3f 6f; b y 7f 7f"_s);
    }

    void aSheetSaysWhatIsWrongWithIt() {
        VERIFY_CONTAINS(errorOf([&] { sheet("clip,label,start,end\nb,x,5,3\n"); }), "ends before it starts");
        VERIFY_CONTAINS(errorOf([&] { sheet("clip,label,start,end\n\nb,x,soon,3\n"); }), "Line 3");
        VERIFY_CONTAINS(errorOf([&] { sheet("clip,label,start,end\nb,x,1,30f\n"); }), "different units");
        VERIFY_CONTAINS(errorOf([&] { sheet("clip,label,start,end\nb,x,1:75,200\n"); }), "not a time");
    }

    void elanAnnotationsTakeTheirTimeFromOthers() {
        const QByteArray document =
            R"(<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR MEDIA_URL="my%20take.mp4"/></HEADER><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="b"/><TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="3000"/></TIME_ORDER>
<TIER TIER_ID="t"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"><ANNOTATION_VALUE>up</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="2" TIME_SLOT_REF1="b" TIME_SLOT_REF2="c"><ANNOTATION_VALUE>down</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="u"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="3" ANNOTATION_REF="2"><ANNOTATION_VALUE>left</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>)";
        const QString path = put(folder_.filePath(u"a.eaf"_s), document);
        QCOMPARE(linesOf(read(path)).remove(u"my take.mp4 "_s),
                 u"up 1.000 2.000; down 2.000 3.000; left 2.000 3.000"_s);
        VERIFY_CONTAINS(errorOf([&] { read(put(path, document.left(300))); }), "not valid XML");
    }

    void labelStudioCountsFramesFromOne() {
        QCOMPARE(linesOf(read(put(folder_.filePath(u"a.json"_s),
                                  R"([{"data": {"video": "/data/upload/2/0123abcd-a.mp4"}, "annotations": [{"result":
                    [{"from_name": "x", "value": {"ranges": [{"start": 1, "end": 10}], "timelinelabels": ["run"]}}]}]}])"))),
                 u"a.mp4 run 0f 10f"_s);
    }
};

KINELENS_TEST(AnnotationFormatsTest);
#include "annotation_formats_test.moc"
