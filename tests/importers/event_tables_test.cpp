#include "actions/export.h"
#include "core/store/hdf5.h"
#include "importers/containers/nd_array.h"
#include "tests/support/event_files.h"
#include "tests/support/test_support.h"

#include <matio.h>

using namespace kinelens;
using namespace kinelens::testing;

/// Events as columns of numbers, in and out.
class EventTablesTest : public QObject, ScratchFiles {
    Q_OBJECT

    const Events events_ = randomEvents(400, {240, 180});

    /// `line` has %1 to %4 for t, x, y and p.
    QByteArray table(const QString& line, double microsecondsPerUnit = 1,
                     const QStringList& polarities = {"0", "1"}) const {
        QString text;
        for (const Event& event : events_)
            text += line.arg(QString::number(static_cast<double>(event.t) / microsecondsPerUnit, 'g', 15),
                             QString::number(event.x), QString::number(event.y), polarities[event.on]);
        return text.toUtf8();
    }

    std::vector<double> values(std::initializer_list<double (*)(const Event&)> columns, bool byColumn) const {
        std::vector<double> all(events_.size() * columns.size());
        for (std::size_t column = 0; column < columns.size(); ++column)
            for (std::size_t row = 0; row < events_.size(); ++row)
                all[byColumn ? column * events_.size() + row : row * columns.size() + column] =
                    columns.begin()[column](events_[row]);
        return all;
    }

    static double secondsOf(const Event& event) { return static_cast<double>(event.t) / 1e6; }
    static double xOf(const Event& event) { return event.x; }
    static double yOf(const Event& event) { return event.y; }
    static double signOf(const Event& event) { return 2 * event.on - 1; }

private Q_SLOTS:
    void textAsPeopleSaveIt() {
        const QString utf16 = u"\uFEFF"_s + table(u"%1\t%2\t%3\t%4\r\n"_s);
        const QList<QByteArray> files{
            table(u"%1 %2 %3 %4\n"_s, 1e6),
            table(u"%2,%3,%1,%4\r\n"_s, 1, {"-1", "1"}),
            table(u"  %2  %3 %4 %1 \n\n"_s, 1e-3),
            table(u"%1;%2;%3;%4\r\n"_s, 1e6).replace('.', ','),
            table(u"%1 %2 %3 %4\r"_s, 1e3),
            "My walk\n\nx,y,Polarity,Time (ms)\n" + table(u"%2,%3,%4,%1\n"_s, 1e3, {"False", "True"}),
            "# timestamp x y polarity\n" + table(u"%1\t%2\t%3\t%4\n"_s) + "# the end",
            ",\"y\",\"x\",\"t\",\"p\"\n" + table(u"0,\"%3\",\"%2\",\"%1\",\"%4\"\n"_s),
            "t,x,y,p,note\nms,px,px,-,\n" + table(u"%1,%2,%3,%4,fine\n"_s, 1e3),
            table(u"%1,,%2,%3,%4\n"_s),
            "t,x@240,y@180,on\n" + table(u"%1,%2,%3,%4\n"_s),
            "0,1,2,3\n" + table(u"%1,%2,%3,%4\n"_s, 1, {"1", "2"}),
            "240 180\n" + table(u"%1 %2 %3 %4\n"_s, 1e6),
            QByteArray(reinterpret_cast<const char*>(utf16.utf16()), 2 * utf16.size()),
        };
        for (const QByteArray& file : files)
            QVERIFY2(attempt([&] { return recordedEvents(read(u"walk.txt"_s, file)); }).value_or(Events()) == events_,
                     file.left(80).constData());
    }

    void guessesAreShownAndCanBeOverridden() {
        const QByteArray text = table(u"%3 %2 %1 %4\n"_s);
        const Recording guessed = read(u"a.txt"_s, text);
        QCOMPARE(guessed.judged.values(), (QStringList{"x,y,t,p", "1 for ON", "304x240 (inferred)", "us"}));
        QCOMPARE(guessed.details[u"size_inferred"], true);

        const Recording told =
            read(u"a.txt"_s, text, {.columns = u"y,x,t,-p"_s, .timeUnit = u"ms"_s, .sensor = u"250x190"_s});
        QVERIFY(told.judged.isEmpty());
        const Event first = events_.front();
        QCOMPARE(recordedEvents(told).front(), (Event{1000 * first.t, first.x, first.y, first.on == 0}));
        QCOMPARE(recordedEvents(read(u"b.txt"_s, table(u"7.5 %1 %2 %3 %4\n"_s), {.columns = u"_txyp"_s})), events_);
        VERIFY_CONTAINS(error(u"a.txt"_s, text, {.sensor = u"128x128"_s}), "outside the sensor's 128 x 128");
        VERIFY_CONTAINS(error(u"a.txt"_s, text, {.columns = u"t,x,y"_s}), "read like t,x,y,p");
        VERIFY_CONTAINS(error(u"a.txt"_s, text, {.columns = u"p,x,t,y"_s}), "polarity");
    }

    void jointsAreNotTakenForEvents() {
        QCOMPARE(read(u"pose.csv"_s, "time,x_0,y_0,x_1,y_1,p_id\n0,1,2,3,4,1\n1,2,3,4,5,1\n").kind, u"skeleton");
    }

    void faultsNameTheirLineAndDisorderIsSorted() {
        const QByteArray text = table(u"%1,%2,%3,%4\n"_s);
        VERIFY_CONTAINS(error(u"a.csv"_s, text + "99999,3\n"), "Line 401: it has 2 fields");
        VERIFY_CONTAINS(error(u"a.csv"_s, text + "99999,3,four,1\n"), "Line 401: expected a number in column 3");
        VERIFY_CONTAINS(error(u"a.csv"_s, text + "99999,,4,1\n"), "Event 401 lacks a value");
        VERIFY_CONTAINS(error(u"a.csv"_s, "#VALUE!,2,3,1\n" + text), "Line 1: expected a number");
        VERIFY_CONTAINS(error(u"a.csv"_s, "t;x;y;p\n990;1;1;0\n1.036;2;2;1\n"), "thousands separators");
        const Recording sorted = read(u"a.csv"_s, text + "1,2,3,1\n");
        QCOMPARE(recordedEvents(sorted).front(), (Event{1, 2, 3, 1}));
        VERIFY_CONTAINS(sorted.notes.join(u' '), "sorted");
        const QString late =
            putQuickly(folder_.filePath(u"late.csv"_s), text + "9000000,1,1,0\n9000001,1,1,0\n5500,2,3,1\n");
        QCOMPARE(readRecording(late, {}, {}, {.cut = {.end = 20'000}}).recording.details[u"events"], 401);
    }

    void tablesInNumpyMatlabAndMvsec() {
        const std::int64_t rows = std::ssize(events_);
        std::vector<double> byRow = values({xOf, yOf, secondsOf, signOf}, false),
                            byColumn = values({secondsOf, xOf, yOf, signOf}, true);
        const auto npy = [](const Shape& shape, const std::vector<double>& numbers) {
            return npyHeader("<f8", shape).append(QByteArrayView(std::as_bytes(std::span(numbers))));
        };
        QCOMPARE(recordedEvents(read(u"rows.npy"_s, npy({rows, 4}, byRow))), events_);
        QCOMPARE(recordedEvents(read(u"columns.npy"_s, npy({4, rows}, byColumn))), events_);
        VERIFY_CONTAINS(error(u"cut.npy"_s, npy({rows, 4}, byRow).chopped(9), {.columns = u"xytp"_s}), "cut off");

        const QString mat = folder_.filePath(u"0.mat"_s), mvsec = folder_.filePath(u"indoor.hdf5"_s);
        std::array<std::size_t, 2> extents{events_.size(), 4};
        mat_t* file = Mat_CreateVer(qPrintable(mat), nullptr, MAT_FT_MAT5);
        matvar_t* points = Mat_VarCreate("points", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, extents.data(), byColumn.data(), 0);
        Mat_VarWrite(file, points, MAT_COMPRESSION_ZLIB);
        Mat_VarFree(points);
        Mat_Close(file);
        QCOMPARE(recordedEvents(readRecording(mat).recording), events_);

        {
            HighFive::File hdf5(mvsec.toStdString(), HighFive::File::Truncate);
            for (const std::string side : {"left", "right"})
                hdf5.createDataSet<double>("davis/" + side + "/events", HighFive::DataSpace(extents))
                    .write_raw(byRow.data());
            hdf5.createDataSet<uchar>("davis/left/image_raw", HighFive::DataSpace({1, 2, 3}))
                .write_raw(std::vector<uchar>(6, 99).data());
            hdf5.createDataSet("davis/left/image_raw_ts", std::vector{0.006});
        }
        const ReadFile stereo = readRecording(mvsec);
        QCOMPARE(stereo.clips, (QStringList{"indoor_davis_left", "indoor_davis_right"}));
        QCOMPARE(recordedEvents(stereo.recording), events_);
        QCOMPARE(eventStreamOf(stereo.recording)->pictureTimes(), std::vector<std::int64_t>{6000});
    }

    void whatIsWrittenReadsBack() {
        Events events = randomEvents(30'000, {60, 40});
        for (Event& event : events)
            event.t += 1'633'953'690'975'950;
        QImage picture(60, 40, QImage::Format_RGB888);
        picture.fill(qRgb(10, 20, 30));
        EventRecorder recorder({}, {60, 40});
        recorder.add(events);
        recorder.add(Trigger{events[9].t, 1, false});
        recorder.add(CameraFrame{events[20].t, picture});
        const Recording whole = recorder.finish();
        for (const char* name : {"out.csv", "out.npy", "out.h5", "out.aedat4"}) {
            const QString path = folder_.filePath(name);
            convert(whole, path, {});
            const Recording again = readRecording(path).recording;
            QVERIFY2(recordedEvents(again) == events, name);
            if (path.endsWith(u"csv") || path.endsWith(u"npy")) continue;
            QCOMPARE(again.fingerprint(), whole.fingerprint()); // the trigger and the picture too
            QCOMPARE(eventStreamOf(again)->sensor(), QSize(60, 40));
            const QJsonObject start = readRecording(path, {}, {}, {.cut = {.end = 5000}}).recording.details;
            QVERIFY(start[u"triggers"] == 1 && start[u"pictures"] == 1 && start[u"events"].toInt() < 400);
        }
    }

    void cutsAndCrops() {
        const QString source = putQuickly(folder_.filePath(u"source.txt"_s), table(u"%1 %2 %3 %4\n"_s));
        const QRect crop(100, 50, 80, 90);
        Events expected;
        for (Event event : events_)
            if (const qint64 time = event.t - events_.front().t;
                time >= 2000 && time < 5000 && crop.contains(event.x, event.y))
                expected.push_back(
                    {event.t, static_cast<quint16>(event.x - 100), static_cast<quint16>(event.y - 50), event.on});
        QCOMPARE_GT(expected.size(), 10U);
        const Recording cut = readRecording(source, {}, {}, {.cut = {2000, 5000}}).recording;
        convert(cut, folder_.filePath(u"part.aedat4"_s), {.crop = crop});
        QCOMPARE(recordedEvents(readRecording(folder_.filePath(u"part.aedat4"_s)).recording), expected);
        convert(cut, folder_.filePath(u"part.png"_s), {.crop = crop});
        QCOMPARE_NE(QImage(folder_.filePath(u"part.png"_s)).pixelColor(expected[0].x, expected[0].y),
                    QColor(Qt::white));
        VERIFY_CONTAINS(errorOf([&] { convert(cut, folder_.filePath(u"x.csv"_s), {.crop = QRect(200, 0, 41, 9)}); }),
                        "240 x 180");
        VERIFY_CONTAINS(errorOf([&] { convert(cut, folder_.filePath(u"x.csv"_s), {.crop = QRect(0, 0, 1, 1)}); }),
                        "No event is left");
        VERIFY_CONTAINS(errorOf([&] { readRecording(source, {}, {}, {.cut = {.begin = 9'000'000}}); }),
                        "no events in that time");
    }
};

KINELENS_TEST(EventTablesTest);
#include "event_tables_test.moc"
