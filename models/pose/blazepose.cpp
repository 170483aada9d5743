#include "core/base/error.h"
#include "models/pose/networks.h"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include <mutex>
#include <numbers>
#include <span>

namespace kinelens {
namespace {

constexpr int detectorSide = 224, estimatorSide = 256, heatSide = 64;
/// The joints, then the middle of the hips and a point over the head, then unused ones.
constexpr int landmarkCount = 39;
constexpr int anchorCount = 2254, valuesOfAnchor = 12;
constexpr float leastDetection = 0.4F;

float sigmoid(float logit) {
    return 1 / (1 + std::exp(-logit));
}

/// From a network's pixels to the picture's long side.
cv::Matx23f placingOf(Patch patch, int side) {
    const float scale = patch.side / static_cast<float>(side), c = scale * std::cos(patch.turn),
                s = scale * std::sin(patch.turn);
    const float half = static_cast<float>(side) / 2;
    return {c, -s, patch.x - half * (c - s), s, c, patch.y - half * (s + c)};
}

cv::Vec2f placed(const cv::Matx23f& placing, float x, float y) {
    return placing * cv::Vec3f(x, y, 1);
}

/// Both networks give a body as the middle of its hips and a point on the circle around it, which is over its head.
Patch patchAround(const cv::Vec2f& hips, const cv::Vec2f& top) {
    constexpr float margin = 1.25F;
    const cv::Vec2f up = top - hips;
    return {
        .x = hips[0], .y = hips[1], .side = 2 * margin * std::hypot(up[0], up[1]), .turn = std::atan2(up[0], -up[1])};
}

cv::Mat cutOut(ColourView picture, Patch patch, int side) {
    const cv::Mat whole(picture.height, picture.width, CV_8UC4, const_cast<std::uint8_t*>(picture.pixels));
    cv::Matx23f way = placingOf(patch, side) * static_cast<float>(std::max(picture.width, picture.height));
    for (int axis = 0; axis < 2; ++axis) // OpenCV counts from the centres of pixels
        way(axis, 2) += (way(axis, 0) + way(axis, 1) - 1) / 2;
    cv::Mat cut, rgb;
    cv::warpAffine(whole, cut, way, {side, side}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    cv::cvtColor(cut, rgb, cv::COLOR_BGRA2RGB);
    return rgb;
}

class Network {
public:
    /// Its input runs from `darkest` to 1, and its outputs are told apart by their sizes.
    Network(const std::string& path, const char* what, int side, double darkest, std::vector<std::size_t> sizes)
        : darkest_(darkest), sizes_(std::move(sizes)) {
        // Converters differ in where they put the colours, and OpenCV does not say what a file takes.
        for (const bool first : {false, true}) {
            coloursFirst_ = first;
            try {
                // Through OpenVINO, which reads both formats and is over twice as fast as OpenCV's own layers.
                net_ = cv::dnn::readNetFromModelOptimizer(path, "");
                if (run(cv::Mat::zeros(side, side, CV_8UC3)).size() == sizes_.size()) return;
            } catch (const std::exception&) {
                continue;
            }
        }
        throw Error(path + " is not BlazePose's " + what + ", as an ONNX or TensorFlow Lite file.");
    }

    /// In the order of the sizes. They hold until the next run.
    std::vector<std::span<const float>> run(const cv::Mat& rgb) {
        rgb.convertTo(scaled_, CV_32F, (1 - darkest_) / 255, darkest_);
        net_.setInput(coloursFirst_ ? cv::dnn::blobFromImage(scaled_) : scaled_.reshape(1, {1, rgb.rows, rgb.cols, 3}));
        net_.forward(outputs_, net_.getUnconnectedOutLayersNames());
        std::vector<std::span<const float>> values;
        for (const std::size_t size : sizes_)
            if (const auto found = std::ranges::find_if(
                    outputs_, [&](const cv::Mat& one) { return one.total() == size && one.type() == CV_32F; });
                found != outputs_.end())
                values.emplace_back(found->ptr<float>(), size);
        return values;
    }

private:
    double darkest_;
    std::vector<std::size_t> sizes_;
    bool coloursFirst_ = false;
    cv::dnn::Net net_;
    cv::Mat scaled_;
    std::vector<cv::Mat> outputs_;
};

/// Each anchor's centre, in the detector's pixels.
std::vector<cv::Vec2f> makeAnchors() {
    std::vector<cv::Vec2f> anchors;
    for (const auto& [stride, inCell] : {std::pair(8, 2), std::pair(16, 2), std::pair(32, 6)})
        for (int y = stride / 2; y < detectorSide; y += stride)
            for (int x = stride / 2; x < detectorSide; x += stride)
                anchors.insert(anchors.end(), inCell, cv::Vec2f(static_cast<float>(x), static_cast<float>(y)));
    return anchors;
}

/// Moves a regressed joint to the middle of its heat nearby, where that is strong.
cv::Vec2f refined(cv::Vec2f point, int joint, std::span<const float> heat) {
    constexpr int reach = 3;
    constexpr float scale = static_cast<float>(estimatorSide) / heatSide;
    if (!(point[0] >= 0 && point[1] >= 0 && point[0] < estimatorSide && point[1] < estimatorSide)) return point;
    const auto column = static_cast<int>(point[0] / scale), row = static_cast<int>(point[1] / scale);
    cv::Vec2f sum;
    float total = 0, strongest = 0;
    for (int y = std::max(0, row - reach); y <= std::min(heatSide - 1, row + reach); ++y)
        for (int x = std::max(0, column - reach); x <= std::min(heatSide - 1, column + reach); ++x) {
            const float weight = sigmoid(heat[(y * heatSide + x) * landmarkCount + joint]);
            sum += weight * cv::Vec2f(static_cast<float>(x), static_cast<float>(y));
            total += weight;
            strongest = std::max(strongest, weight);
        }
    return strongest >= 0.5F ? sum * (scale / total) : point;
}

/// The size of the body in the picture, for each metre of it.
float scaleOf(const Sighting& sighting, std::span<const float> metres) {
    cv::Mat seen(Sighting::jointCount, 1, CV_32FC3, const_cast<float*>(sighting.joints.front().data()));
    cv::Mat real(Sighting::jointCount, 1, CV_32FC3, const_cast<float*>(metres.data()));
    const auto spreadOf = [](const cv::Mat& points) {
        cv::Scalar mean, deviation;
        cv::meanStdDev(points, mean, deviation);
        return std::hypot(deviation[0], deviation[1]);
    };
    return static_cast<float>(spreadOf(seen) / std::max(spreadOf(real), 0.05));
}

class BlazePose final : public PoseNetworks {
public:
    BlazePose(const std::string& detector, const std::string& estimator)
        : detector_(detector, "detector of people", detectorSide, -1,
                    {std::size_t{anchorCount} * valuesOfAnchor, anchorCount}),
          estimator_(estimator, "estimator of joints", estimatorSide, 0,
                     {5UZ * landmarkCount, 1, 3UZ * landmarkCount, std::size_t{landmarkCount} * heatSide * heatSide}) {}

    /// The detector finds faces, and guesses each one's body.
    std::vector<Patch> detect(ColourView picture, Patch within) override {
        static const std::vector<cv::Vec2f> anchors = makeAnchors();
        const auto outputs = detector_.run(cutOut(picture, within, detectorSide));
        const auto valuesOf = [&](int anchor) { return outputs[0].subspan(std::size_t{valuesOfAnchor} * anchor); };
        std::vector<cv::Rect2d> faces;
        std::vector<float> scores;
        for (int anchor = 0; anchor < anchorCount; ++anchor) {
            const auto box = valuesOf(anchor);
            faces.emplace_back(anchors[anchor][0] + box[0] - box[2] / 2, anchors[anchor][1] + box[1] - box[3] / 2,
                               box[2], box[3]);
            scores.push_back(sigmoid(outputs[1][anchor]));
        }
        std::vector<int> kept;
        cv::dnn::NMSBoxes(faces, scores, leastDetection, 0.3F, kept);
        std::vector<Patch> bodies;
        for (const int anchor : kept) {
            const auto pointAt = [&](std::size_t at) {
                return placed(placingOf(within, detectorSide), anchors[anchor][0] + valuesOf(anchor)[at],
                              anchors[anchor][1] + valuesOf(anchor)[at + 1]);
            };
            bodies.push_back(patchAround(pointAt(4), pointAt(6)));
        }
        return bodies;
    }

    Sighting estimate(ColourView picture, Patch body) override {
        const auto outputs = estimator_.run(cutOut(picture, body, estimatorSide));
        const auto landmarks = outputs[0], metres = outputs[2];
        const auto pointOf = [&](int joint) {
            const cv::Vec2f point = refined({landmarks[5UZ * joint], landmarks[5UZ * joint + 1]}, joint, outputs[3]);
            return placed(placingOf(body, estimatorSide), point[0], point[1]);
        };
        Sighting sighting{.score = outputs[1][0],
                          .body = patchAround(pointOf(Sighting::jointCount), pointOf(Sighting::jointCount + 1))};
        for (int joint = 0; joint < Sighting::jointCount; ++joint) {
            const cv::Vec2f point = pointOf(joint);
            sighting.joints.at(joint) = {point[0], point[1], 0};
            sighting.visibility.at(joint) = sigmoid(landmarks[5UZ * joint + 3]);
        }
        // The depths that come with the picture's landmarks are far too large. Those in metres are a body's.
        const float scale = scaleOf(sighting, metres);
        for (int joint = 0; joint < Sighting::jointCount; ++joint)
            sighting.joints.at(joint)[2] = scale * metres[3UZ * joint + 2];
        if (!std::isfinite(scale + sighting.body.side + sighting.score)) sighting.score = 0;
        return sighting;
    }

private:
    Network detector_;
    Network estimator_;
};

std::unique_ptr<PoseNetworks> open(const std::string& detector, const std::string& estimator, int threads) {
    // A network keeps the count of threads that holds for all of OpenCV when it first runs.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    cv::setNumThreads(threads);
    const std::shared_ptr<void> restore(nullptr, [](void*) { cv::setNumThreads(1); });
    return std::make_unique<BlazePose>(detector, estimator);
}

} // namespace
} // namespace kinelens

const kinelens::PoseModule* kinelensPose() {
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    static constexpr kinelens::PoseModule module{kinelens::open};
    return &module;
}
