#pragma once

#include "models/engine/networks/layers.h"
#include "models/engine/ops/graph_ops.h"

namespace kinelens::engine {

/// One stage of a batch's graphs, from the inputs "stage<s>.*", and how it is pooled into the next.
struct GraphStage {
    GraphStage(const NamedTensors& inputs, std::size_t index) {
        const auto input = [&](const char* name) { return inputs.at("stage" + std::to_string(index) + "." + name); };
        graphs = {input("first_nodes"), input("first_edges"), input("sources"), input("positions")};
        clusters = input("clusters");
        clusterCount = input("cluster_count").item<std::int64_t>();
    }

    Tensor pool(const Tensor& x) const { return ops::poolMaximum(x, graphs, clusters, clusterCount); }

    ops::GraphBatch graphs;
    Tensor clusters;
    std::int64_t clusterCount = 0;
};

struct GraphKernel {
    enum class Kind : bool { Gaussians, Splines };
    Kind kind;
    std::int64_t count;
    bool evenStart = false;
};

/// out_i = mean over neighbours j of sum_k w_k(u_ji) x_j G_k, + x_i W_root + bias. The weight is G_1 to G_K, then
/// W_root.
class PointConvolution : public Layer {
public:
    PointConvolution(std::int64_t inputs, std::int64_t outputs, GraphKernel kernel, Initialiser& initialiser)
        : kernels_(kernel.count) {
        const Tensor kernels = initialiser.glorot({kernel.count * inputs, outputs}, inputs + kernel.count * outputs);
        weight_ =
            register_parameter("weight", at::cat({kernels, initialiser.glorot({inputs, outputs}, inputs + outputs)}));
        bias_ = register_parameter("bias", at::zeros({outputs}));
        if (kernel.kind == GraphKernel::Kind::Splines) return;
        // Kept as lists, which do not decay.
        const auto drawn = [&] { return initialiser.glorot({3 * kernel.count}, kernel.count + 3); };
        const auto even = [&](double value) { return at::full({3 * kernel.count}, value, at::kFloat); };
        const bool alone = kernel.count == 1;
        means_ = register_parameter(
            "means", kernel.evenStart ? even(0.5) + initialiser.uniform({3 * kernel.count}, alone ? 0 : 0.4) : drawn());
        deviations_ = register_parameter("deviations", kernel.evenStart ? even(alone ? 0.5 : 0.3) : drawn());
    }

    Tensor forward(const Tensor& x, const ops::GraphBatch& graphs) const {
        ops::Basis basis{.kernels = kernels_};
        if (means_.defined()) basis = {kernels_, means_.view({-1, 3}), deviations_.view({-1, 3})};
        return at::addmm(bias_, ops::gatherNeighbours(x, graphs, basis), weight_);
    }

private:
    std::int64_t kernels_;
    Tensor means_;
    Tensor deviations_;
    Tensor weight_;
    Tensor bias_;
};

/// ELU(main + shortcut). Main: convolution, norm, ELU, convolution, norm. Shortcut: a convolution of one kernel, norm.
class GraphResidualBlock : public Layer {
public:
    GraphResidualBlock(std::int64_t inputs, std::int64_t outputs, GraphKernel kernel, bool residual,
                       Initialiser& initialiser)
        : first_(add<PointConvolution>("first", inputs, outputs, kernel, initialiser)),
          second_(add<PointConvolution>("second", outputs, outputs, kernel, initialiser)),
          firstNorm_(add<BatchNorm>("first_norm", outputs)), secondNorm_(add<BatchNorm>("second_norm", outputs)) {
        if (!residual) return;
        shortcut_ = add<PointConvolution>("shortcut", inputs, outputs, GraphKernel{kernel.kind, 1, kernel.evenStart},
                                          initialiser);
        shortcutNorm_ = add<BatchNorm>("shortcut_norm", outputs);
    }

    Tensor forward(const Tensor& x, const ops::GraphBatch& graphs) const {
        const Tensor main = second_->forward(firstNorm_->elu(first_->forward(x, graphs)), graphs);
        return secondNorm_->elu(main, shortcut_ ? shortcutNorm_->forward(shortcut_->forward(x, graphs)) : Tensor());
    }

private:
    std::shared_ptr<PointConvolution> first_;
    std::shared_ptr<PointConvolution> second_;
    std::shared_ptr<BatchNorm> firstNorm_;
    std::shared_ptr<BatchNorm> secondNorm_;
    std::shared_ptr<PointConvolution> shortcut_;
    std::shared_ptr<BatchNorm> shortcutNorm_;
};

} // namespace kinelens::engine
