#include "models/video/published_weights.h"

#include "core/result.h"
#include "core/text.h"
#include "models/engine/engine.h"

namespace kinelens {
namespace {

/// Moves layers from published names to ours, one after another.
class Adoption {
public:
    explicit Adoption(NamedArrays published) : published_(std::move(published)) {}

    NamedArrays weights;

    bool has(const std::string& layer) const { return published_.contains(layer + ".weight"); }

    void addConvolution(const std::string& layer) {
        const std::string own = nextConvolution();
        weights[own + "weight"] = take(layer + ".weight");
        const Array& bias = weights[own + "bias"] = take(layer + ".bias");
        weights[own + "scale"] = Array::filled(bias.shape(), 1.0F);
    }

    /// The norm's running statistics stay as they are, so it is a scale and a bias.
    void addConvolution(const std::string& layer, const std::string& norm) {
        constexpr float epsilon = 1e-5F;
        const std::string own = nextConvolution();
        weights[own + "weight"] = take(layer + ".weight");
        Array scale = take(norm + ".weight"), bias = take(norm + ".bias");
        const Array mean = take(norm + ".running_mean"), variance = take(norm + ".running_var");
        if (bias.shape() != scale.shape() || mean.shape() != scale.shape() || variance.shape() != scale.shape())
            throw Error("The parts of \"" + norm + "\" differ in size.");
        for (std::size_t channel = 0; channel < scale.values().size(); ++channel) {
            scale.values()[channel] /= std::sqrt(variance.values()[channel] + epsilon);
            bias.values()[channel] -= scale.values()[channel] * mean.values()[channel];
        }
        weights[own + "scale"] = std::move(scale);
        weights[own + "bias"] = std::move(bias);
    }

    /// timm keeps these as convolutions.
    void addLinear(const std::string& own, const std::string& layer) {
        Array weight = take(layer + ".weight");
        const std::int64_t outputs = std::max<std::int64_t>(1, weight.shape().empty() ? 1 : weight.shape().front());
        weight.reshape({outputs, elementCount(weight.shape()) / outputs});
        weights[engine::backbonePrefix + own + ".weight"] = std::move(weight);
        weights[engine::backbonePrefix + own + ".bias"] = take(layer + ".bias");
    }

private:
    std::string nextConvolution() { return engine::backbonePrefix + ("conv" + std::to_string(++convolutions_) + '.'); }

    Array take(const std::string& name) {
        if (!arrayNamed(published_, name).holds<float>()) throw Error("The array \"" + name + "\" holds no floats.");
        return std::move(published_.at(name));
    }

    NamedArrays published_;
    int convolutions_ = 0;
};

void adoptResNet18(Adoption& adoption) {
    adoption.addConvolution("conv1", "bn1");
    for (int block = 0; block < 8; ++block) {
        const std::string name = "layer" + std::to_string(block / 2 + 1) + '.' + std::to_string(block % 2) + '.';
        adoption.addConvolution(name + "conv1", name + "bn1");
        adoption.addConvolution(name + "conv2", name + "bn2");
        if (block > 0 && block % 2 == 0) adoption.addConvolution(name + "downsample.0", name + "downsample.1");
    }
    if (adoption.has("layer1.2.conv1")) fail(u"It is a deeper ResNet."_s);
}

} // namespace

PublishedWeights::PublishedWeights(QString backbone, const QString& asked, bool withFc7)
    : backbone_(std::move(backbone)), source_(asked == u"random" ? QString() : asked), withFc7_(withFc7) {
    if (backbone_ == u"resnet18" && withFc7) refuse(u"resnet18 has no fc7. Set backbone=vgg16 too."_s);
    if (!asked.isEmpty()) return;
    if (backbone_ == u"zfnet")
        refuse(u"We know of no published weights for zfnet. Set weights to a file, or to random."_s);
    source_ = backbone_ == u"vgg16" ? u"timm/vgg16.tv_in1k"_s : u"timm/resnet18.a1_in1k"_s;
}

NamedArrays PublishedWeights::adopt(NamedArrays published) const {
    Adoption adoption(std::move(published));
    if (backbone_ == u"resnet18") {
        adoptResNet18(adoption);
        return std::move(adoption.weights);
    }
    // A ZFNet is named as torchvision's AlexNet is.
    const bool isVgg = backbone_ == u"vgg16";
    for (const int index : isVgg ? QList{0, 2, 5, 7, 10, 12, 14, 17, 19, 21, 24, 26, 28} : QList{0, 3, 6, 8, 10})
        adoption.addConvolution("features." + std::to_string(index));
    const bool isTimm = adoption.has("pre_logits.fc1");
    adoption.addLinear("fc6", isTimm ? "pre_logits.fc1" : "classifier." + std::to_string(isVgg ? 0 : 1));
    if (withFc7_) adoption.addLinear("fc7", isTimm ? "pre_logits.fc2" : "classifier." + std::to_string(isVgg ? 3 : 4));
    return std::move(adoption.weights);
}

} // namespace kinelens
