// COCO's keypoint annotations, and PoseTrack's, which add "vid_id" and "track_id". A video is one clip, and so is each
// image that belongs to none.

#include "importers/containers/json_file.h"
#include "importers/naming/name_pattern.h"
#include "importers/skeleton/choose_layout.h"
#include "importers/skeleton/detections.h"
#include "importers/skeleton/formats.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

struct Image {
    QString name;
    QString video;
    double frame = 0;
    QSize size;
    std::vector<Detection> detections;
};

/// The first category that has keypoints.
std::pair<const Layout*, QString> readCategory(JsonValue root) {
    for (const JsonValue category : listNamed(root, "categories")) {
        const std::optional<JsonArray> keypoints = arrayOf(category["keypoints"]);
        if (!keypoints || keypoints->size() == 0) continue;
        QStringList names;
        for (const JsonValue name : *keypoints)
            names << textOf(name);
        std::vector<std::array<int, 2>> edges;
        const auto isJoint = [&](float number) {
            return number >= 1 && number <= static_cast<float>(names.size());
        }; // from 1
        if (const std::optional<JsonArray> skeleton = arrayOf(category["skeleton"]))
            for (const JsonValue edge : *skeleton)
                if (const auto ends = numbersOf(edge); ends && ends->size() == 2 && std::ranges::all_of(*ends, isJoint))
                    edges.push_back({static_cast<int>(ends->front()) - 1, static_cast<int>(ends->back()) - 1});
        return {&layoutWithJoints(names, edges), textOf(category["id"])};
    }
    fail(u"None of its categories has keypoints."_s);
}

QMap<QString, Image> readImages(JsonValue root, const QString& category) {
    QMap<QString, Image> images;
    for (const JsonValue entry : listNamed(root, "images")) {
        const QString id = textOf(entry["id"]), file = textOf(entry["file_name"]);
        const auto extent = [&](const char* key) {
            return static_cast<int>(std::clamp(numberOf(entry[key]).value_or(0), 0.0, 1e6));
        };
        images[id] = {.name = file.isEmpty() ? id : withoutExtension(file),
                      .video = textOf(entry["vid_id"]) + textOf(entry["video_id"]),
                      .frame = frameNumberIn(file).value_or(numberOf(entry["frame_id"]).value_or(id.toDouble())),
                      .size = {extent("width"), extent("height")}};
    }
    for (const JsonValue entry : listNamed(root, "annotations")) {
        const auto values = numbersOf(entry["keypoints"]);
        const QString image = textOf(entry["image_id"]), itsCategory = textOf(entry["category_id"]);
        if (!values && entry["keypoints"].is_array())
            fail(u"The keypoints of an annotation of the image %1 are not all numbers."_s.arg(inQuotes(image)));
        if (!values || values->empty() || (!itsCategory.isEmpty() && itsCategory != category)) continue;
        if (!images.contains(image))
            fail(u"An annotation is of the image %1, which it does not list."_s.arg(inQuotes(image)));
        Detection& detection = images[image].detections.emplace_back(Detection::fromKeypoints(*values));
        detection.frame = images[image].frame;
        detection.id = textOf(entry["track_id"]) + textOf(entry["attributes"]["track_id"]);
    }
    return images;
}

/// Labelling tools name a video's frames alike, with numbers that mostly follow each other.
void findVideos(QMap<QString, Image>& images) {
    static const QRegularExpression number(uR"([-_/ ]?\d+\D*\z)"_s);
    QMap<QString, QList<Image*>> alike;
    for (Image& image : images)
        if (image.video.isEmpty()) alike[QString(image.name).remove(number)] << &image;
    for (const auto& [stem, frames] : alike.asKeyValueRange()) {
        const auto [first, last] = std::ranges::minmax(frames, {}, &Image::frame);
        if (frames.size() < 2 || last->frame - first->frame >= 2 * static_cast<double>(frames.size())) continue;
        for (Image* image : std::as_const(frames))
            image->video = stem.isEmpty() ? u"frames"_s : stem;
    }
}

Capture captureOf(const QList<Image>& images, const Layout& layout) {
    std::vector<Detection> detections;
    std::vector<double> frames;
    for (const Image& image : images) {
        detections.append_range(image.detections);
        frames.push_back(image.frame);
    }
    Capture capture = followPeople(std::move(detections), layout, 2, frames);
    if (images.first().video.isEmpty()) capture.frameNumbers.clear();
    capture.up = u"-y"_s;
    capture.imageSize = images.first().size;
    return capture;
}

QList<Member> listCoco(const QString& path, const ReadOptions& /*options*/) {
    const JsonFile file(path);
    const auto [layout, category] = readCategory(file.root());
    QMap<QString, Image> images = readImages(file.root(), category);
    findVideos(images);
    QMap<QString, QList<Image>> clips;
    for (const Image& image : std::as_const(images))
        clips[image.video.isEmpty() ? image.name : image.video] << image;
    const auto showsSomebody = [](const Image& image) {
        return std::ranges::any_of(image.detections,
                                   [](const Detection& one) { return std::ranges::any_of(one.points, isPresent); });
    };
    QList<Member> members;
    for (const auto& [name, frames] : clips.asKeyValueRange())
        if (std::ranges::any_of(frames, showsSomebody))
            members << memberOf(name, std::bind_front(captureOf, frames, std::cref(*layout)));
    if (members.isEmpty()) fail(u"There is no body in any image."_s);
    if (members.size() == 1) members.first().name.clear();
    return members;
}

Match scoreCoco(const FileProbe& probe) {
    static const QRegularExpression start(
        uR"re((?s)\A\s*\{.*(?:"(?:categories|annotations)"\s*:\s*\[\s*\{|"images"\s*:\s*\[\s*\{[^{}]*"file_name"))re"_s);
    return matchByContent(probe.suffix == u"json", start.match(probe.head).hasMatch());
}

} // namespace

Importer cocoImporter() {
    return {.name = u"coco"_s,
            .title = u"COCO and PoseTrack keypoints (.json)"_s,
            .kind = skeletonKindName,
            .score = scoreCoco,
            .list = listCoco};
}

} // namespace kinelens
