#include "actions/export.h"
#include "core/files.h"
#include "core/parallel.h"
#include "core/video/frame_files.h"
#include "core/video/read_ahead.h"
#include "importers/containers/nd_array.h"
#include "importers/containers/torch_file.h"
#include "tests/support/properties.h"
#include "tests/support/video_files.h"

#include <QtEndian>

using namespace kinelens;
using namespace kinelens::testing;

class VideoFormatsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    static QImage frameOf(const QString& path, qsizetype frame = 0) {
        const auto video = videoAt(path);
        return video->openFrames()->at(frame)(video->pixels(), QImage::Format_RGB32);
    }

    /// Throws unless seeks, by a used reader and by fresh ones, and steps back give what reading in order does.
    static void checkSeeks(const VideoStream& video, int seeks) {
        const auto hashOf = [&](const Picture& picture) {
            const QImage image = picture(video.pixels(), QImage::Format_Grayscale8);
            std::size_t hash = 0;
            for (int y = 0; y < image.height(); ++y)
                hash = qHashBits(image.constScanLine(y), image.width(), hash);
            return hash;
        };
        const auto frames = video.openFrames();
        std::vector<std::size_t> inOrder(video.frameTimes().size());
        for (qsizetype frame = 0; frame < std::ssize(inOrder); ++frame)
            inOrder[frame] = hashOf(frames->at(frame));
        const auto check = [&](qsizetype frame, const Picture& picture) {
            if (hashOf(picture) != inOrder[frame]) fail(u"Frame %1 differs."_s.arg(frame));
        };
        Random random{inOrder.size()};
        for (int seek = 0; seek < seeks; ++seek) {
            const auto frame = static_cast<qsizetype>(random.below(inOrder.size()));
            check(frame, seek % 3 == 0 ? video.openFrames()->at(frame) : frames->at(frame));
        }
        for (qsizetype frame = std::ssize(inOrder) - 1; frame >= std::max<qsizetype>(0, std::ssize(inOrder) - 30);
             --frame)
            check(frame, video.pictureAt(frame));
    }

private Q_SLOTS:
    void everyRealFileHasItsFramesAndSeeksExactly() {
        const QString root = realData(u"video"_s);
        if (root.isEmpty()) return;
        const QStringList lines = QString(readText(root + u"/EXPECTED.tsv"_s)).trimmed().split(u'\n').mid(1);
        std::vector<QString> faults(lines.size());
        parallelFor(lines.size(), [&](qsizetype index) {
            const QStringList row = lines[index].split(u'\t');
            faults[index] = errorOf([&] {
                const auto video = videoAt(root + u'/' + row[0]);
                const QSize stored = row[4].toInt() % 180 == 0 ? video->pixels() : video->pixels().transposed();
                const QString found =
                    u"%1x%2 %3"_s.arg(stored.width()).arg(stored.height()).arg(video->frameTimes().size());
                if (found != row[2] + u' ' + row[3]) fail(found);
                if (std::ranges::adjacent_find(video->frameTimes(), std::greater_equal()) != video->frameTimes().end())
                    fail(u"Its times do not rise."_s);
                checkSeeks(*video, 12);
            });
        });
        for (qsizetype index = 0; index < lines.size(); ++index)
            QVERIFY2(faults[index].isEmpty(), qPrintable(lines[index] + u": "_s + faults[index]));
    }

    void picturesAreUpright() {
        const QString path = putVideo(folder_.filePath(u"plain.mp4"_s));
        // The track's header says where x and y go, in fixed point.
        for (const QTransform& placing :
             {QTransform().rotate(90), QTransform().rotate(180), QTransform().rotate(270), QTransform().scale(-1, 1),
              QTransform().scale(1, -1), QTransform(0, 1, 1, 0, 0, 0)}) {
            QByteArray bytes = readBytes(path);
            char* matrix = bytes.data() + bytes.indexOf("tkhd") + 44;
            for (const auto& [place, value] :
                 {std::pair(0, placing.m11()), {4, placing.m12()}, {12, placing.m21()}, {16, placing.m22()}})
                qToBigEndian(qRound(value * 65'536), matrix + place);
            QCOMPARE(meanDifference(frameOf(put(folder_.filePath(u"turned.mp4"_s), bytes)),
                                    frameOf(path).transformed(placing)),
                     0);
        }
    }

    void rangesDepthsAndPixelShapesAreHeeded() {
        const QString root = realData(u"video/awkward/"_s);
        if (root.isEmpty()) return;
        // Both store the same values for a red bar.
        QCOMPARE(frameOf(root + u"torchcodec/bt601_full_range.mp4"_s).pixel(0, 100), qRgb(238, 14, 13));
        QCOMPARE(frameOf(root + u"torchcodec/bt601_limited_range.mp4"_s).pixel(0, 100), qRgb(253, 0, 0));
        QCOMPARE_LT(meanDifference(frameOf(root + u"torchcodec/testsrc2_odd_height_and_width_vp9.mp4"_s),
                                   frameOf(root + u"torchcodec/testsrc2_odd_height_and_width_vp9_10bit.mp4"_s)),
                    3);
        // Its red bar is far brighter than a screen, and stays red.
        const QRgb bright = frameOf(root + u"torchcodec/testsrc2_hdr.mp4"_s).pixel(10, 100);
        QVERIFY(qRed(bright) > 240 && qGreen(bright) < 30 && qBlue(bright) < 30);
        QCOMPARE(videoAt(root + u"mediabunny/sar_2x1.mp4"_s)->shape(), QSize(1280, 360));
    }

    void aDamagedFileKeepsWhatIsWhole() {
        const QString path = realData(u"video/kth/person01_boxing_d1_uncomp.avi"_s);
        if (path.isEmpty()) return;
        const QByteArray whole = readBytes(path);
        const ReadFile cut = readRecording(put(folder_.filePath(u"cut.avi"_s), whole.first(whole.size() / 2)));
        VERIFY_CONTAINS(cut.recording.notes.join(u' '), "cut off");
        checkSeeks(*openStream(cut.recording)->shareAs<VideoStream>(), 20);
        QByteArray holed = whole;
        for (const qsizetype third : {1, 2})
            holed.replace(third * whole.size() / 3, 9000, QByteArray(9000, '\x55'));
        checkSeeks(*videoAt(put(folder_.filePath(u"holed.avi"_s), holed)), 60);
    }

    void whatIsNoVideoIsRefused() {
        putVideo(folder_.filePath(u"private.mp4"_s));
        for (const char* text : {"not a video", "ffconcat version 1.0\nfile private.mp4\n"})
            VERIFY_CONTAINS(errorOf([&] { readRecording(put(folder_.filePath(u"list.avi"_s), text)); }),
                            "damaged, or no video");
    }

    void stepsInAnyOrderGiveTheFrameAskedFor() {
        /// Its pictures are as wide as their number, and it must start from every 25th.
        struct Numbered final : FrameSource {
            Picture at(qsizetype frame, const Passing& passing) override {
                const auto pictureOf = [](qsizetype number) -> Picture {
                    return [number](QSize, QImage::Format format) {
                        return QImage(static_cast<int>(number) + 1, 1, format);
                    };
                };
                for (qsizetype passed = frame / 25 * 25; passed < frame; ++passed)
                    passing(passed, pictureOf(passed));
                return pictureOf(frame);
            }
        };
        QVERIFY(rc::check([] {
            ReadAhead frames(std::make_unique<Numbered>(), 200, *rc::gen::inRange(8, 40));
            qsizetype frame = 100;
            for (const int step :
                 *rc::gen::container<std::vector<int>>(rc::gen::element(-1, -1, -1, 1, 1, -10, 10, -90, 70))) {
                frame = std::clamp<qsizetype>(frame + step, 0, 199);
                RC_ASSERT(frames.at(frame)({}, QImage::Format_RGB32).width() == frame + 1);
            }
        }));
    }

    void numberedImagesAreAVideo() {
        const QDir folder(folder_.filePath(u"take 1"_s));
        makeFolder(folder.path());
        for (int frame = 0; frame < 12; ++frame)
            writeImage(folder.filePath(u"img (%1).png"_s.arg(frame + 1)), texture({30, 20}, QPointF(frame, 0)));
        writeImage(folder.filePath(u"logo2.png"_s), texture({5, 5}));
        const ReadFile read = readRecording(folder.path(), {.framesPerSecond = 10});
        QCOMPARE(read.clips, QStringList{u"take 1"_s});
        QCOMPARE(read.recording.durationUs(), 1'200'000);
        QCOMPARE(meanDifference(frameOf(folder.path(), 10), texture({30, 20}, {10, 0})), 0);
        QFile::remove(folder.filePath(u"img (3).png"_s));
        VERIFY_CONTAINS(readRecording(folder.path()).recording.notes.join(u' '), "not numbered in ones");
        writeImage(folder.filePath(u"img (13).png"_s), texture({8, 8}));
        VERIFY_CONTAINS(errorOf([&] { readRecording(folder.path()); }), "differ in size");
    }

    void framesAreWrittenAsPicturesAndArrays() {
        const Recording recording = readRecording(putVideo(folder_.filePath(u"slide.mp4"_s), 40)).recording;
        convert(recording, folder_.filePath(u"out.png"_s), {.frame = 33});
        QCOMPARE_LT(meanDifference(QImage(folder_.filePath(u"out.png"_s)), texture({64, 48}, {33, 0})), 2.5);
        convert(recording, folder_.filePath(u"out.npy"_s), {});
        const NdArray array = NdArray::fromNpy(readBytes(folder_.filePath(u"out.npy"_s)));
        QCOMPARE(array.shape(), (Shape{40, 48, 64, 3}));
        QCOMPARE(array.at(33).at(5).at(7).floats().front(), qRed(QImage(folder_.filePath(u"out.png"_s)).pixel(7, 5)));
        VERIFY_CONTAINS(errorOf([&] { convert(recording, folder_.filePath(u"out.png"_s), {.frame = 40}); }), "0 to 39");
    }

    void pyTorchsFilesAreReadAsData() {
        for (const char* name : {"/archive.pth", "/sequence.pth"}) {
            const QString path = QString(KINELENS_FIXTURES) + name;
            const NamedArrays arrays = readTorchWeights(path);
            QVERIFY(arrays.at("turned") == Array({3, 2}, std::vector<float>{0, 3, 1, 4, 2, 5}));
            QVERIFY(arrays.at("part") == Array({2}, std::vector<float>{4, 5}));
            QVERIFY(arrays.at("count") == Array({}, std::vector<float>{7}));
            VERIFY_CONTAINS(
                errorOf([&] { readTorchWeights(put(folder_.filePath(u"cut.pth"_s), readBytes(path).chopped(9))); }),
                "cut.pth");
        }
        VERIFY_CONTAINS(
            errorOf([&] { readTorchWeights(put(folder_.filePath(u"code.pth"_s), "cos\nsystem\n(S'true'\ntR.")); }),
            "Nothing was run");
    }
};

KINELENS_TEST(VideoFormatsTest);
#include "video_formats_test.moc"
