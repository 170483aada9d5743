#include "models/engine/networks/backbones.h"

namespace kinelens::engine {
namespace {

/// Convolutions and poolings in a row, then fc6 and perhaps fc7.
class PlainBackbone : public Backbone {
public:
    Tensor features(const Tensor& maps, const Pass& pass) const override {
        Tensor x = at::adaptive_avg_pool2d(lastPooling(maps), {grid_, grid_}).flatten(1);
        for (const auto& layer : connected_)
            x = layer->forward(layer == connected_.front() ? x : pass.dropout(x, dropout_)).relu();
        return x;
    }

    std::int64_t featureCount() const override { return connected_.back()->weight.size(0); }

protected:
    PlainBackbone(const NetworkSpec& spec, Initialiser* initialiser, std::int64_t channels, std::int64_t grid)
        : Backbone(initialiser), grid_(grid), dropout_(spec.rates.at("fc_dropout")) {
        connected_.push_back(addLinear("fc6", channels * grid * grid, spec.size("fc")));
        if (spec.size("last_fc") == 7) connected_.push_back(addLinear("fc7", spec.size("fc"), spec.size("fc")));
    }

    virtual Tensor lastPooling(const Tensor& maps) const = 0;

private:
    std::int64_t grid_;
    double dropout_;
    std::vector<std::shared_ptr<Linear>> connected_;
};

/// Simonyan and Zisserman (2015).
class Vgg16 final : public PlainBackbone {
public:
    Vgg16(const NetworkSpec& spec, Initialiser* initialiser) : PlainBackbone(spec, initialiser, 512, 7) {
        std::int64_t width = 3;
        for (const auto& [outputs, count] : {std::pair(64, 2), {128, 2}, {256, 3}, {512, 3}, {512, 3}}) {
            auto& stage = stages_.emplace_back();
            for (int index = 0; index < count; ++index)
                stage.push_back(addConvolution({std::exchange(width, outputs), outputs}));
        }
    }

    Tensor maps(Tensor x) override {
        for (const auto& stage : stages_) {
            if (&stage != &stages_.front()) x = at::max_pool2d(x, 2);
            for (const Convolution& convolution : stage)
                x = convolution->forward(x);
        }
        return x; // [N, 512, 14, 14]
    }

private:
    Tensor lastPooling(const Tensor& maps) const override { return at::max_pool2d(maps, 2); }

    std::vector<std::vector<Convolution>> stages_;
};

/// Zeiler and Fergus (2014).
class ZfNet final : public PlainBackbone {
public:
    ZfNet(const NetworkSpec& spec, Initialiser* initialiser)
        : PlainBackbone(spec, initialiser, 256, std::min<std::int64_t>(6, spec.size("side") / 32)),
          convolutions_{addConvolution({3, 96, 7, 2}), addConvolution({96, 256, 5, 2}), addConvolution({256, 384}),
                        addConvolution({384, 384}), addConvolution({384, 256})} {}

    Tensor maps(Tensor x) override {
        for (const Convolution& convolution : std::span(convolutions_).first(2))
            x = normaliseLocally(at::max_pool2d(convolution->forward(x), 3, 2, 1));
        for (const Convolution& convolution : std::span(convolutions_).last(3))
            x = convolution->forward(x);
        return x; // [N, 256, 14, 14]
    }

private:
    Tensor lastPooling(const Tensor& maps) const override { return at::max_pool2d(maps, 3, 2); }

    /// x / (1 + 0.0001 x the mean square of the five channels around it) ^ 0.75
    static Tensor normaliseLocally(const Tensor& x) {
        const Tensor squares = at::constant_pad_nd(x.square(), {0, 0, 0, 0, 2, 2});
        Tensor sum = squares.narrow(1, 0, x.size(1));
        for (std::int64_t first = 1; first < 5; ++first)
            sum = sum + squares.narrow(1, first, x.size(1));
        const Tensor root = (1 + 2e-5 * sum).rsqrt();
        return x * root * root.sqrt();
    }

    std::array<Convolution, 5> convolutions_;
};

/// He et al. (2016).
class ResNet18 final : public Backbone {
public:
    explicit ResNet18(Initialiser* initialiser) : Backbone(initialiser), stem_(addConvolution({3, 64, 7, 2})) {
        std::int64_t width = 64;
        for (const std::int64_t outputs : {64, 64, 128, 128, 256, 256, 512, 512}) {
            const std::int64_t stride = outputs / width;
            Block& block = blocks_.emplace_back();
            block.first = addConvolution({width, outputs, 3, stride});
            block.second = addConvolution({outputs, outputs});
            if (stride > 1) block.shortcut = addConvolution({width, outputs, 1, stride, false});
            width = outputs;
        }
    }

    Tensor maps(Tensor x) override {
        x = at::max_pool2d(stem_->forward(x), 3, 2, 1);
        for (const auto& [first, second, shortcut] : blocks_)
            x = second->forward(first->forward(x), shortcut ? shortcut->forward(x) : x);
        return x; // [N, 512, 7, 7]
    }

    Tensor features(const Tensor& maps, const Pass& /*pass*/) const override { return maps.mean({2, 3}); }
    std::int64_t featureCount() const override { return 512; }

private:
    struct Block {
        Convolution first, second, shortcut;
    };

    Convolution stem_;
    std::vector<Block> blocks_;
};

} // namespace

std::shared_ptr<Backbone> Backbone::make(const NetworkSpec& spec, Initialiser& initialiser) {
    Initialiser* drawing = spec.size("random") != 0 ? &initialiser : nullptr;
    if (spec.architecture == "vgg16") return std::make_shared<Vgg16>(spec, drawing);
    if (spec.architecture == "zfnet") return std::make_shared<ZfNet>(spec, drawing);
    return std::make_shared<ResNet18>(drawing);
}

} // namespace kinelens::engine
