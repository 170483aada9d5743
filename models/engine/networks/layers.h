#pragma once

// LibTorch's own layers draw their first weights from its global generator, so we keep these small ones.

#include "models/engine/ops/ops.h"

namespace kinelens::engine {

/// Draws a network's first weights from its seed.
class Initialiser {
public:
    explicit Initialiser(std::uint64_t seed) : generator_(at::make_generator<at::CPUGeneratorImpl>(seed)) {}

    std::uint64_t seed() const { return generator_.current_seed(); }

    Tensor normal(at::IntArrayRef shape, double deviation) {
        return at::empty(shape).normal_(0, deviation, generator_);
    }

    /// He's rule, for a layer with this many connections to each unit.
    Tensor he(at::IntArrayRef shape, std::int64_t fan) {
        return normal(shape, std::sqrt(2.0 / static_cast<double>(fan)));
    }

    /// Glorot's rule, for a layer with this many inputs and outputs together.
    Tensor glorot(at::IntArrayRef shape, std::int64_t fans) {
        return uniform(shape, std::sqrt(6.0 / static_cast<double>(fans)));
    }

    Tensor uniform(at::IntArrayRef shape, double bound) { return at::empty(shape).uniform_(-bound, bound, generator_); }

private:
    at::Generator generator_;
};

/// A network runs twice to show its evidence: first to collect activations, and then with their gradients.
struct Tracing {
    Tensor aim;
    std::vector<Tensor> activations;
    std::vector<Tensor> gradients;
    std::size_t next = 0;
};

/// What differs between calls of one network.
struct Pass {
    bool explain = false;
    std::optional<at::Generator> noise; ///< For dropout. Only training has it.
    Tracing* tracing = nullptr;

    /// What later layers' biases add is spread evenly, so that every layer's evidence adds up to the same.
    Tensor evidenceIn(const Tensor& x) const {
        if (tracing->gradients.empty()) return tracing->activations.emplace_back(x);
        const Tensor evidence = x * tracing->gradients.at(tracing->next++);
        return evidence + (tracing->aim - evidence.sum()) / x.numel();
    }

    /// The mean size of the channels or, while tracing, their evidence.
    Tensor activationOf(const Tensor& x) const { return tracing != nullptr ? evidenceIn(x).sum(-1) : x.abs().mean(-1); }

    Tensor dropout(const Tensor& x, double share) const {
        if (share == 0 || !noise) return x;
        return x * at::empty(x.sizes(), noise->device()).bernoulli_(1 - share, noise).div_(1 - share).to(x.options());
    }
};

/// Scaled by the larger side: by the classes alone, a few classes would start with huge logits.
inline Tensor firstClassifierWeight(std::int64_t classes, std::int64_t features, Initialiser& initialiser) {
    return initialiser.he({classes, features}, std::max(classes, features));
}

class Layer : public torch::nn::Module {
protected:
    template <typename Child, typename... Arguments>
    std::shared_ptr<Child> add(const std::string& name, Arguments&&... arguments) {
        return register_module(name, std::make_shared<Child>(std::forward<Arguments>(arguments)...));
    }
};

/// A layer with a weight, and a bias that starts at zero.
class Affine : public Layer {
public:
    Affine(const Tensor& firstWeight, std::int64_t outputs)
        : weight(register_parameter("weight", firstWeight)), bias(register_parameter("bias", at::zeros({outputs}))) {}

    Tensor weight;
    Tensor bias;
};

/// Acts on the last axis, so it is also the 1x1 convolution. The weight is [outputs, inputs].
class Linear : public Affine {
public:
    explicit Linear(const Tensor& firstWeight) : Affine(firstWeight, firstWeight.size(0)) {}

    Tensor forward(const Tensor& x) const { return ops::project(x, weight, bias); }
};

class BatchNorm : public Layer {
public:
    explicit BatchNorm(std::int64_t channels, double firstScale = 1)
        : state_{.weight = register_parameter("weight", at::full({channels}, firstScale, at::kFloat)),
                 .bias = register_parameter("bias", at::zeros({channels})),
                 .runningMean = register_buffer("running_mean", at::zeros({channels})),
                 .runningVariance = register_buffer("running_var", at::ones({channels}))} {}

    Tensor forward(const Tensor& x) const { return ops::normAddActivate(x, state(), {}, ops::Activation::None); }
    Tensor addRelu(const Tensor& x, const Tensor& skip) const {
        return ops::normAddActivate(x, state(), skip, ops::Activation::Relu);
    }
    Tensor relu(const Tensor& x) const { return addRelu(x, {}); }
    Tensor elu(const Tensor& x, const Tensor& skip = {}) const {
        return ops::normAddActivate(x, state(), skip, ops::Activation::Elu);
    }

private:
    ops::NormState state() const {
        ops::NormState now = state_;
        now.training = is_training();
        return now;
    }

    ops::NormState state_;
};

/// Every `stride`th frame of [N, V, T, C].
inline Tensor strided(const Tensor& x, std::int64_t stride) {
    return stride == 1 ? x : x.slice(2, 0, x.size(2), stride);
}

/// The way around a layer: the input itself where the shapes agree, else a strided projection.
class Skip : public Layer {
public:
    Skip(std::int64_t inputs, std::int64_t outputs, std::int64_t stride, Initialiser& initialiser,
         std::int64_t taps = 1)
        : stride_(stride), taps_(taps) {
        if (inputs == outputs && stride == 1) return;
        projection_ = add<Linear>("projection", initialiser.he({outputs, inputs * taps}, outputs));
        norm_ = add<BatchNorm>("norm", outputs);
    }

    Tensor forward(const Tensor& x) const {
        if (!projection_) return x;
        const Tensor spans = taps_ == 1 ? strided(x, stride_)
                                        : at::pad(x, {0, 0, taps_ / 2, taps_ / 2}).unfold(2, taps_, stride_).flatten(3);
        return norm_->forward(projection_->forward(spans));
    }

private:
    std::int64_t stride_;
    std::int64_t taps_;
    std::shared_ptr<Linear> projection_;
    std::shared_ptr<BatchNorm> norm_;
};

} // namespace kinelens::engine
