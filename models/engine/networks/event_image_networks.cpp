// EV-Gait-IMG, and the baseline LSTM-CNN. Images are [N, rows, columns, C].

#include "models/engine/networks/classifier.h"
#include "models/engine/networks/lstm.h"
#include "models/engine/ops/picture_ops.h"

namespace kinelens::engine {
namespace {

struct ConvolutionShape {
    std::int64_t inputs;
    std::int64_t outputs;
    std::int64_t kernel = 3;
    std::int64_t stride = 1;
    bool norm = true;
};

/// ReLU(norm(convolution) + skip), padded to keep the size.
class ImageConvolution : public Affine {
public:
    ImageConvolution(ConvolutionShape shape, Initialiser& initialiser)
        : Affine(initialiser.he({shape.outputs, shape.kernel, shape.kernel, shape.inputs},
                                shape.kernel * shape.kernel * shape.inputs),
                 shape.outputs),
          stride_(shape.stride), norm_(shape.norm ? add<BatchNorm>("norm", shape.outputs) : nullptr) {}

    Tensor forward(const Tensor& x, const Tensor& skip = {}) const {
        const std::int64_t kernel = weight.size(1);
        const Tensor maps = x.permute({0, 3, 1, 2}), filter = weight.permute({0, 3, 1, 2});
        Tensor y = ops::spectraPay(maps, filter, stride_) ? ops::convolveThroughSpectra(maps, filter, bias)
                                                          : at::conv2d(maps, filter, bias, stride_, kernel / 2);
        y = y.permute({0, 2, 3, 1});
        if (kernel % 2 == 0) y = y.narrow(1, 0, x.size(1)).narrow(2, 0, x.size(2));
        return norm_ ? norm_->addRelu(y, skip) : y.relu();
    }

private:
    std::int64_t stride_;
    std::shared_ptr<BatchNorm> norm_;
};

/// The convolutions and the residual blocks: [N, side, side, C] to [N, features()].
class ImageEncoder : public Layer {
public:
    ImageEncoder(const NetworkSpec& spec, Initialiser& initialiser) : grid_(spec.size("side")) {
        width_ = spec.size("channels");
        for (const std::int64_t outputs : spec.sizes.at("widths")) {
            const std::int64_t stride = spec.sizes.at("strides").at(stem_.size());
            stem_.push_back(add<ImageConvolution>(
                "convolution" + std::to_string(stem_.size() + 1),
                ConvolutionShape{std::exchange(width_, outputs), outputs, 3, stride, spec.size("norm") != 0},
                initialiser));
            grid_ = (grid_ - 1) / stride + 1;
        }
        grid_ = std::min(grid_, spec.size("grid"));
        const ConvolutionShape inner{width_, width_, spec.size("kernel")};
        for (std::int64_t index = 1; index <= spec.size("blocks"); ++index)
            blocks_.push_back({add<ImageConvolution>("block" + std::to_string(index) + "_first", inner, initialiser),
                               add<ImageConvolution>("block" + std::to_string(index) + "_second", inner, initialiser)});
    }

    std::int64_t features() const { return grid_ * grid_ * width_; }

    /// `images` is [N, slices, side, side, C]. Explains by "map<l>" [N, slices, rows, columns], for each layer.
    Tensor forward(const Tensor& images, const Pass& pass, NamedTensors& explanation) const {
        Tensor x = images.flatten(0, 1);
        const auto explain = [&] {
            const std::string name = "map" + std::to_string(explanation.size() + 1);
            if (pass.explain) explanation[name] = pass.activationOf(x).unflatten(0, {images.size(0), -1});
        };
        for (const auto& convolution : stem_) {
            x = convolution->forward(x);
            explain();
        }
        for (const auto& [first, second] : blocks_) {
            x = second->forward(first->forward(x), x);
            explain();
        }
        if (x.size(1) > grid_)
            x = at::adaptive_avg_pool2d(x.permute({0, 3, 1, 2}), {grid_, grid_}).permute({0, 2, 3, 1});
        return x.reshape({images.size(0), images.size(1), features()});
    }

private:
    std::int64_t grid_;
    std::int64_t width_ = 0;
    std::vector<std::shared_ptr<ImageConvolution>> stem_;
    std::vector<std::array<std::shared_ptr<ImageConvolution>, 2>> blocks_;
};

class EvGaitImg final : public TorchNetwork {
public:
    EvGaitImg(const NetworkSpec& spec, Initialiser& initialiser)
        : dropout_(spec.dropout), encoder_(add<ImageEncoder>("encoder", spec, initialiser)) {
        std::int64_t width = encoder_->features();
        for (const std::int64_t outputs : spec.sizes.at("hidden")) {
            hidden_.push_back(
                add<Linear>("hidden" + std::to_string(hidden_.size() + 1), initialiser.he({outputs, width}, width)));
            if (!norm_) norm_ = add<BatchNorm>("hidden_norm", outputs);
            width = outputs;
        }
        classifier_ = add<Classifier>("classifier", spec, width, initialiser);
    }

    Output forward(const NamedTensors& inputs, const Pass& pass) override {
        Output output;
        output.features = encoder_->forward(inputs.at("images"), pass, output.explanation).squeeze(1); // [N, F]
        for (const auto& layer : hidden_)
            output.features = layer == hidden_.front() ? norm_->forward(layer->forward(output.features).relu())
                                                       : layer->forward(pass.dropout(output.features, dropout_)).relu();
        return classifier_->finish(std::move(output), pass);
    }

private:
    double dropout_;
    std::shared_ptr<ImageEncoder> encoder_;
    std::vector<std::shared_ptr<Linear>> hidden_;
    std::shared_ptr<BatchNorm> norm_;
    std::shared_ptr<Classifier> classifier_;
};

class LstmCnn final : public TorchNetwork {
public:
    LstmCnn(const NetworkSpec& spec, Initialiser& initialiser)
        : encoder_(add<ImageEncoder>("encoder", spec, initialiser)) {
        std::int64_t width = encoder_->features();
        for (const std::int64_t outputs : spec.sizes.at("hidden"))
            layers_.push_back(add<Lstm>("lstm" + std::to_string(layers_.size() + 1), std::exchange(width, outputs),
                                        outputs, initialiser));
        classifier_ = add<Classifier>("classifier", spec, width, initialiser);
    }

    Output forward(const NamedTensors& inputs, const Pass& pass) override {
        Output output;
        Tensor x = encoder_->forward(inputs.at("images"), pass, output.explanation); // [N, slices, F]
        for (const auto& layer : layers_)
            x = layer->forward(x);
        output.features = x.select(1, -1);
        return classifier_->finish(std::move(output), pass);
    }

private:
    std::shared_ptr<ImageEncoder> encoder_;
    std::vector<std::shared_ptr<Lstm>> layers_;
    std::shared_ptr<Classifier> classifier_;
};

} // namespace

Architectures eventImageNetworks() {
    return {{"ev-gait-img", makeNetwork<EvGaitImg>}, {"lstm-cnn", makeNetwork<LstmCnn>}};
}

} // namespace kinelens::engine
