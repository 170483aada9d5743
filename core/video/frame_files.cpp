#include "core/video/frame_files.h"

#include "core/files.h"
#include "core/streams/fingerprint.h"
#include "core/video/codecs.h"

#include <QImageReader>
#include <QImageWriter>

namespace kinelens {
namespace {

constexpr const char* namesArray = "names";

Array arrayOf(const QByteArray& bytes) {
    return {{bytes.size()}, std::vector<std::uint8_t>(bytes.begin(), bytes.end())};
}

class Images final : public FrameSource {
public:
    explicit Images(FrameFiles files) : files_(std::move(files)) {}

    Picture at(qsizetype frame, const Passing& /*passing*/) override {
        return [path = files_.path(frame)](QSize size, QImage::Format format) { return readImage(path, format, size); };
    }

private:
    FrameFiles files_;
};

} // namespace

Recording FrameFiles::toRecording(const QString& kind, QSize size, double framesPerSecond, int filesInFrame) const {
    // Reading every file would take as long as decoding a video.
    Fingerprint hash;
    for (const qsizetype index : {qsizetype{0}, names.size() / 2, names.size() - 1})
        hash.add("contents", arrayOf(readWhole(path(index))));
    for (qsizetype index = 0; index < names.size(); ++index)
        hash.add("sizes", Array::filled<std::int64_t>({1}, QFileInfo(path(index)).size()));
    const qsizetype frames = names.size() / filesInFrame;
    Recording recording{
        .kind = kind,
        .details = {{fileKey, folder}, {u"frames"_s, frames}, {u"width"_s, size.width()}, {u"height"_s, size.height()}},
        .arrays = {{timesArray, regularTimes(frames, framesPerSecond > 0 ? framesPerSecond : assumedRate)},
                   {namesArray, arrayOf(names.join(u'/').toUtf8())}},
        .digest = hash.text()};
    if (framesPerSecond == 0) recording.details[untimedKey] = true;
    return recording;
}

FrameFiles FrameFiles::of(const StoredStream& stored) {
    const Array names = stored.arrays(namesArray, {});
    return {.folder = stored.details[fileKey].toString(),
            .names = QString::fromUtf8(QByteArrayView(names.bytes())).split(u'/')};
}

QImage readImage(const QString& path, QImage::Format format, QSize size) {
    QImageReader reader(path);
    reader.setDecideFormatFromContent(true);
    reader.setAutoTransform(true);
    if (std::max(reader.size().width(), reader.size().height()) > longestPictureSide)
        fail(u"%1 is longer than %2 pixels, the limit."_s.arg(path, QString::number(longestPictureSide)));
    QImage image = reader.read();
    if (image.isNull()) fail(u"Cannot read the picture %1: %2."_s.arg(path, reader.errorString()));
    if (!size.isEmpty()) image = image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    if (format != QImage::Format_Grayscale8 || image.format() == format) return image.convertToFormat(format);
    // Video's luma, where Qt's own conversion would follow the file's colour profile.
    image.convertTo(QImage::Format_RGB32);
    QImage grey(image.size(), format);
    for (int y = 0; y < image.height(); ++y)
        std::ranges::transform(
            std::span(reinterpret_cast<const QRgb*>(image.constScanLine(y)), image.width()), grey.scanLine(y),
            [](QRgb pixel) { return (299 * qRed(pixel) + 587 * qGreen(pixel) + 114 * qBlue(pixel) + 500) / 1000; });
    return grey;
}

void writeImage(const QString& path, const QImage& image) {
    writeFile(path, [&](QIODevice& file) {
        QImageWriter writer(&file, QFileInfo(path).suffix().toLower().toLatin1());
        if (writer.format() != "png") writer.setQuality(95);
        if (!writer.write(image)) fail(u"Cannot write %1: %2."_s.arg(path, writer.errorString()));
    });
}

std::unique_ptr<FrameSource> openImages(FrameFiles files) {
    return std::make_unique<Images>(std::move(files));
}

} // namespace kinelens
