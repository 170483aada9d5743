// LRDCN and LRCN: a backbone on each frame, and LSTMs over windows of its features.
//
// Inputs: "pictures" [F, side, side, 3] of bytes, or their "frame_features" [F, D]; "windows" [W, T], which index the
// frames; and "clips" [W], the clip of each window. Windows overlap, so each frame is given once. Pictures alone give
// their features or, with "feature_gradients" [F, D], their Grad-CAM.

#include "models/engine/networks/backbones.h"
#include "models/engine/networks/classifier.h"
#include "models/engine/networks/lstm.h"

#include <torch/csrc/autograd/autograd.h>

namespace kinelens::engine {
namespace {

/// LibTorch's own function for this differs between its versions.
bool processorHasBfloat16() {
#if defined(__x86_64__) && defined(__GNUC__)
    return __builtin_cpu_supports("avx512bf16") != 0;
#else
    return false;
#endif
}

class RecurrentConvolutionalNetwork final : public TorchNetwork {
public:
    RecurrentConvolutionalNetwork(const NetworkSpec& spec, Initialiser& initialiser)
        : backbone_(register_module(backboneName, Backbone::make(spec, initialiser))),
          halves_(spec.size("bfloat16") != 0 && at::hasMKLDNN() && processorHasBfloat16()),
          featureDropout_(spec.rates.at("fc_dropout")), dropout_(spec.dropout) {
        if (spec.size("frozen") != 0) freeze(backboneName);
        std::int64_t width = backbone_->featureCount();
        if (spec.size("norm") != 0) norm_ = add<BatchNorm>("norm", width);
        for (const std::int64_t outputs : spec.sizes.at("hidden"))
            layers_.push_back(add<Lstm>("lstm" + std::to_string(layers_.size() + 1), std::exchange(width, outputs),
                                        outputs, initialiser));
        classifier_ = add<Classifier>("classifier", spec, width, initialiser);
    }

    Output forward(const NamedTensors& inputs, const Pass& pass) override {
        if (inputs.contains("feature_gradients")) return gradCam(inputs.at("pictures"), inputs.at("feature_gradients"));
        const Tensor frames = inputs.contains("pictures") ? backbone_->features(mapsOf(inputs.at("pictures")), pass)
                                                          : inputs.at("frame_features"); // [F, D]
        if (!inputs.contains("windows")) return {.features = frames};
        if (!pass.explain) return classify(frames, inputs.at("windows"), inputs.at("clips"), pass);

        const at::AutoGradMode gradients(true);
        const Tensor watched = frames.detach().requires_grad_();
        Output output = classify(watched, inputs.at("windows"), inputs.at("clips"), pass);
        const Tensor& logits = output.explanation.at("window_logits");
        const Tensor chosen = inputs.contains("direction")
                                  ? logits.mv(inputs.at("direction"))
                                  : logits.select(1, output.logits[0].argmax().item<std::int64_t>());
        output.explanation["feature_gradients"] = torch::autograd::grad({chosen.mean()}, {watched}).front();
        return output;
    }

protected:
    bool tracesItself() const override { return true; }

private:
    static constexpr const char* backboneName = "backbone";

    /// Where only answers are wanted, the convolutions run in bfloat16 if the processor has it.
    Tensor mapsOf(const Tensor& pictures) const {
        const Tensor like = classifier_->weight;
        const Tensor mean = at::tensor({0.485F, 0.456F, 0.406F}), deviation = at::tensor({0.229F, 0.224F, 0.225F});
        // Whole rows at a time, since a loop over three channels is not vectorised.
        const auto alongRows = [&](const Tensor& values) { return values.repeat(pictures.size(2)).to(like.options()); };
        const Tensor x = at::addcmul(alongRows(-mean / deviation), pictures.flatten(2).to(like.options()),
                                     alongRows(1 / (255 * deviation)));
        const bool inHalves = halves_ && like.is_cpu() && !at::GradMode::is_enabled();
        return backbone_->maps((inHalves ? x.to(at::kBFloat16) : x).view(pictures.sizes()).permute({0, 3, 1, 2}))
            .to(like.dtype());
    }

    Output classify(const Tensor& frames, const Tensor& windows, const Tensor& clips, const Pass& pass) const {
        Tensor x = pass.dropout(norm_ ? norm_->forward(frames) : frames, featureDropout_);
        if (!layers_.empty()) x = layers_.front()->project(x);
        x = x.index_select(0, windows.flatten()).unflatten(0, windows.sizes()); // [W, T, C]
        for (const auto& layer : layers_)
            x = layer == layers_.front() ? layer->recur(x) : layer->forward(pass.dropout(x, dropout_));
        if (!layers_.empty()) x = pass.dropout(x, dropout_);
        const Tensor features = x.mean(1), logits = classifier_->forward(features); // [W, classes]

        // A clip's probabilities are the mean of its windows'.
        const Tensor members = at::one_hot(clips).t().to(logits.options()); // [N, W]
        const Tensor shares = members / members.sum(1, true);
        Output output{.logits = (shares.log().unsqueeze(2) + logits.log_softmax(1)).logsumexp(1),
                      .features = shares.mm(features)};
        if (pass.explain) output.explanation["window_logits"] = logits;
        return output;
    }

    /// Selvaraju et al. (2017): the last maps, each weighed by its mean gradient.
    Output gradCam(const Tensor& pictures, const Tensor& featureGradients) const {
        const Tensor maps = mapsOf(pictures).detach().requires_grad_();
        const at::AutoGradMode gradients(true);
        const Tensor gradient =
            torch::autograd::grad({backbone_->features(maps, {})}, {maps}, {featureGradients}).front();
        return {.explanation = {{"grad_cam", (gradient.mean({2, 3}, true) * maps).sum(1).relu()}}};
    }

    std::shared_ptr<Backbone> backbone_;
    bool halves_;
    double featureDropout_;
    double dropout_;
    std::shared_ptr<BatchNorm> norm_;
    std::vector<std::shared_ptr<Lstm>> layers_;
    std::shared_ptr<Classifier> classifier_;
};

} // namespace

Architectures videoNetworks() {
    const NetworkFactory make = makeNetwork<RecurrentConvolutionalNetwork>;
    return {{"vgg16", make}, {"zfnet", make}, {"resnet18", make}};
}

} // namespace kinelens::engine
