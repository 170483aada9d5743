#include "core/files.h"
#include "importers/events/ecf.h"
#include "tests/support/event_files.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

/// The cameras' own formats. The small files are put together from the formats' descriptions.
class EventFormatsTest : public QObject, ScratchFiles {
    Q_OBJECT

private Q_SLOTS:
    void everyRealFileGivesItsExpectedValues() {
        const QString data = realData(u"events"_s);
        if (data.isEmpty()) return;
        const QList<QByteArray> lines = readText(data + u"/EXPECTED.tsv"_s).trimmed().split('\n');
        QCOMPARE_GT(lines.size(), 1300);
        for (const QByteArray& line : lines.mid(1)) {
            const QList<QByteArray> fields = line.split('\t');
            const Recording recording = readRecording(data + u'/' + fields[0]).recording;
            QList<qint64> found;
            for (const char* key : {"width", "height", "events", "first_us", "last_us", "on_events"})
                found << recording.details[QLatin1StringView(key)].toInteger();
            found << 0 << 0;
            for (const Event& event : recordedEvents(recording)) {
                found[6] += event.x;
                found[7] += event.y;
            }
            for (qsizetype index = fields[1].isEmpty() ? 2 : 0; index < found.size(); ++index)
                QVERIFY2(found[index] == fields[index + 1].toLongLong(), line.constData());
        }
    }

    void realFilesWithoutCameraEventsSayWhy() {
        const QString data = realData(u"events"_s);
        if (data.isEmpty()) return;
        for (const auto& [file, cause] : {std::pair("faery/generic.es", "generic events"),
                                          {"aedat3_dynapse_not_camera/outTutorial.aedat", "neural chip"},
                                          {"tonic/sample_aedat_header.aedat", "no camera events"}}) {
            const QString path = data + u'/' + file;
            VERIFY_CONTAINS(errorOf([&] { readRecording(path); }), cause);
        }
        const auto davis = eventStreamOf(readRecording(data + u"/aedat4_aestream/davis.aedat4"_s).recording);
        QCOMPARE(davis->pictureTimes().size(), 3U);
        QCOMPARE(davis->picture(2).size(), QSize(346, 260));
        QCOMPARE(
            readRecording(data + u"/dvsgesture_labels/user01_natural_labels.csv"_s).recording.details[u"intervals"],
            12);
    }

    void damagedRealFilesFailOrReadButNeverCrash() {
        const QString data = realData(u"events"_s);
        if (data.isEmpty()) return;
        Random random{1};
        int refused = 0;
        for (const char* file :
             {"aedat4_evlib/sample.aedat4", "derived/zstd_no_table.aedat4", "faery/dvs.es",
              "expelliarmus/evt3_sample.raw", "expelliarmus/evt2_sample.raw", "expelliarmus/evt3_sample.npy",
              "aedat2_dvs128_people/alex_walking_again.aedat", "tonic/sample_ncars.dat"})
            for (int trial = 0; trial < 25; ++trial) {
                QByteArray bytes = readBytes(data + u'/' + file, 4000 + static_cast<qint64>(random.below(120'000)));
                for (int change = 0; change < 6; ++change)
                    bytes[static_cast<qsizetype>(random.below(change < 2 ? 200 : bytes.size()))] =
                        static_cast<char>(random.next());
                const auto recording = attempt([&] { return read(QFileInfo(file).fileName(), bytes); });
                refused += recording ? 0 : 1;
                if (recording && recording->kind == eventsKindName)
                    QCOMPARE(std::ssize(recordedEvents(*recording)), recording->details[u"events"].toInteger());
            }
        QCOMPARE_GT(refused, 20);
    }

    void aedat1And2() {
        const Recording old = read(u"old.dat"_s, "# This is a raw AE data file\r\n" +
                                                     bigWords<quint16>({5 << 8 | 3 << 1, 0, 70, 0x8000, 0, 80}));
        QCOMPARE(recordedEvents(old), (Events{{70, 3, 5, 1}}));
        QCOMPARE(eventStreamOf(old)->read(), (Events{{0, 124, 122, 1}}));
        QCOMPARE(eventStreamOf(old)->marks(), std::vector<std::int64_t>{10});

        // The first address starts with '#', and the clock wraps.
        const QByteArray header = "#!AER-DAT2.0\r\n# AEChip: eu.seebetter.ini.chips.davis.DAVIS240C\r\n";
        const quint32 address = 140U << 22U | 160U << 12U | 1U << 11U;
        QCOMPARE(recordedEvents(read(u"davis.aedat"_s, header + bigWords<quint32>({address, 0xFFFF'FFF0, address, 5}))),
                 (Events{{0xFFFF'FFF0, 160, 140, 1}, {0x1'0000'0005, 160, 140, 1}}));
        const Recording reset =
            read(u"reset.aedat"_s, header + bigWords<quint32>({address, 9'000'000, address, 5, address, 15, 7}));
        QCOMPARE(recordedEvents(reset).back().t, 9'000'010);
        VERIFY_CONTAINS(reset.notes.join(u' '), "began again");
        VERIFY_CONTAINS(reset.notes.join(u' '), "last 4 bytes");
        const Recording flipped =
            read(u"bit.aedat"_s, header + bigWords<quint32>({address, 10, address, 1U << 30U, address, 30}));
        QCOMPARE(flipped.durationUs(), 21);
        VERIFY_CONTAINS(error(u"ear.aedat"_s, "#!AER-DAT2.0\r\n# AEChip: ch.CochleaAMS1c\r\n12345678"),
                        "no event camera");

        QByteArray withFrame = header + bigWords<quint32>({address, 1});
        for (const quint32 reading : {0U, 1U})
            for (quint32 pixel = 0; pixel < 240 * 180; ++pixel)
                withFrame += bigWords<quint32>({1U << 31U | pixel / 240 << 22U | pixel % 240 << 12U | reading << 10U |
                                                    (1000 - reading * 4 * (pixel % 240)),
                                                2});
        QCOMPARE(qGray(eventStreamOf(read(u"frame.aedat"_s, withFrame))->picture(0).pixel(77, 9)), 77);
    }

    void aedat3() {
        const Events events = randomEvents(300, {128, 128});
        // A trigger with room for a second, a type that is passed over, and an event after the clock's overflow.
        const QByteArray more =
            littleWords<quint32>({0, 8, 4, 0, 2, 1,           1, 3 << 1 | 1, 6000, 0, 0, 3, 12, 4, 0, 1,
                                  1, 1, 1, 2, 3, 1 | 1 << 16, 8, 4,          1,    2, 2, 1, 1,  9, 0, 10});
        const Recording recording = read(u"gesture.aedat"_s, aedat3Of(events) + more);
        Events expected = events;
        expected.push_back({(std::int64_t{1} << 31) + 9, 0, 0, 0});
        QCOMPARE(recordedEvents(recording), expected);
        QCOMPARE(eventStreamOf(recording)->triggers(), (std::vector<Trigger>{{6000, 0, false}}));
        QCOMPARE(recordedEvents(read(u"cut.aedat"_s, aedat3Of(events).chopped(11))).size(), 298U);
    }

    void evt2And21() {
        const quint32 event = 1U << 28U | 9U << 22U | 64U << 11U | 7U, high = 8U << 28U | 2, last = 0x8FFF'FFFF;
        const Recording two =
            read(u"two.raw"_s, "% format EVT2;height=480;width=640\n% end\n" +
                                   littleWords<quint32>({event, last, event, 10U << 28U | 3U << 8U | 1, high, event}));
        constexpr std::int64_t wrap = std::int64_t{1} << 34;
        QCOMPARE(recordedEvents(two), (Events{{wrap - 64 + 9, 64, 7, 1}, {wrap + 137, 64, 7, 1}}));
        QCOMPARE(eventStreamOf(two)->triggers(), (std::vector<Trigger>{{wrap - 64, 3, true}}));
        QCOMPARE(two.details[u"size_inferred"], false);

        const Events masked{{137, 64, 7, 1}, {137, 66, 7, 1}, {137, 95, 7, 1}};
        QCOMPARE(recordedEvents(read(u"a.raw"_s, "% evt 2.1\n" + littleWords<quint32>({0, high, 0x8000'0005, event}))),
                 masked);
        QCOMPARE(recordedEvents(read(u"b.raw"_s, "% format EVT21\n% endianness legacy\n" +
                                                     littleWords<quint32>({high, 0, event, 0x8000'0005}))),
                 masked);
        VERIFY_CONTAINS(error(u"c.raw"_s, "% format EVT4;width=9\n"), "EVT4");
    }

    void evt3() {
        // The first word reads as "% ". The low time steps back, and then the high one wraps.
        const Recording recording = read(
            u"three.raw"_s, "% evt 3.0\n" + littleWords<quint16>({0x2025, 0x8FFF, 0x6009, 0x0004, 0x2805, 0x6008,
                                                                  0x3010, 0x4801, 0x5002, 0xA101, 0x8000, 0x2006}));
        constexpr std::int64_t high = 0xFFF << 12;
        QCOMPARE(recordedEvents(recording), (Events{{high + 9, 5, 4, 1},
                                                    {high + 8, 16, 4, 0},
                                                    {high + 8, 27, 4, 0},
                                                    {high + 8, 29, 4, 0},
                                                    {1 << 24, 6, 4, 0}}));
        QCOMPARE(eventStreamOf(recording)->triggers(), (std::vector<Trigger>{{high + 8, 1, true}}));
    }

    void atisEventStreamAndNmnistOverflow() {
        const QByteArray atis =
            "Event Stream" + littleWords<quint8>({2, 0,          0, 2, 10, 0, 8,    0,      0xFE, 3 << 2 | 2, 1, 0, 2,
                                                  0, 4 << 2 | 1, 1, 0, 2,  0, 0xFC, 1 << 2, 3,    0,          0, 0});
        QCOMPARE(recordedEvents(read(u"atis.es"_s, atis)), (Events{{129, 1, 2, 1}, {134, 3, 0, 0}}));
        QCOMPARE(eventStreamOf(read(u"atis.es"_s, atis))->read().back().y, 7);
        QCOMPARE(recordedEvents(read(u"image_0001.bin"_s,
                                     littleWords<quint8>({200, 3, 0x80, 1, 0, 0, 240, 0, 0, 0, 4, 5, 0, 0, 2}))),
                 (Events{{256, 200, 3, 1}, {8194, 4, 5, 0}}));
        VERIFY_CONTAINS(error(u"weights.bin"_s, QByteArray("some other program's bytes").repeated(9)),
                        "none of the formats");
    }

    void aDamagedEcfChunkIsRefused() {
        const QByteArray chunk =
            littleWords<quint32>({3 << 2, 100, 0}) + littleWords<quint8>({0x02, 0xF1, 0xF2, 0x01}) +
            littleWords<quint16>({7 << 5 | 3, 20 << 5 | 0b10001}) + littleWords<quint8>({0x81, 0x02});
        QCOMPARE(decodeEcf(chunk, 3), (Events{{100, 20, 7, 1}, {100, 21, 7, 0}, {133, 25, 7, 0}}));
        VERIFY_CONTAINS(errorOf([&] { decodeEcf(chunk, 2); }), "damaged");
        for (qsizetype length = 0; length < chunk.size(); ++length)
            VERIFY_CONTAINS(errorOf([&] { decodeEcf(chunk.left(length), 3); }), "damaged");
    }
};

KINELENS_TEST(EventFormatsTest);
#include "event_formats_test.moc"
