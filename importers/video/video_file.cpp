#include "core/video/video_stream.h"
#include "importers/video/formats.h"

namespace kinelens {
namespace {

/// Without FFmpeg, which takes longer to load than most imports of other things do.
Match scoreVideo(const FileProbe& probe) {
    static const QStringList suffixes =
        u"mp4 m4v mov 3gp avi mkv webm mts m2ts mpg mpeg vob wmv flv ogv mxf dv y4m h264 264 h265 hevc ivf"_s.split(
            u' ');
    const QByteArray& bytes = probe.bytes;
    // These brands hold sound or photographs.
    static const QByteArrayList otherBrands{"M4A ", "M4B ", "heic", "heix", "mif1", "avif", "crx "};
    const bool isMp4 = bytes.mid(4, 4) == "ftyp" && !otherBrands.contains(bytes.mid(8, 4)) && probe.suffix != u"m4a";
    const bool isMatroska = bytes.startsWith("\x1A\x45\xDF\xA3") && probe.suffix != u"mka";
    const bool isTransportStream = probe.suffix == u"ts" && bytes.mid(0, 1) == "G" && bytes.mid(188, 1) == "G";
    const bool isAnimatedGif = bytes.startsWith("GIF8") && bytes.contains("NETSCAPE2.0");
    return matchBy(suffixes.contains(probe.suffix) && !bytes.isEmpty(),
                   isMp4 || isMatroska || isTransportStream || isAnimatedGif || bytes.mid(8, 4) == "AVI ");
}

QList<Member> listVideo(const QString& path, const ReadOptions& /*options*/) {
    return {{.read = [path](const ReadOptions&, const ReadContext& context) {
        const auto onPacket = [&] {
            if (context.onRows) context.onRows(0);
        };
        return recordingOf(loadCodecs().scan(path, onPacket), path);
    }}};
}

} // namespace

Importer videoFileImporter() {
    return {.name = u"video"_s,
            .title = u"video (.mp4, .avi, .mov, .mkv and others)"_s,
            .kind = videoKindName,
            .score = scoreVideo,
            .list = listVideo};
}

} // namespace kinelens
