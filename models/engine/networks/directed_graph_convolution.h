#pragma once

#include "models/engine/networks/spatial_layer.h"

namespace kinelens::engine {

/// DGNN's spatial layer. Joints f and edges e update each other along learned incidence matrices, S for each edge's
/// source and G for its target:
///   f' = ReLU(BN(linear[f, e S^T, e G^T]))
///   e' = ReLU(BN(linear[e, f S, f G]))
class DirectedGraphConvolution : public Layer {
public:
    /// `incidence` is S and G: [2, V, E].
    DirectedGraphConvolution(std::int64_t inputs, std::int64_t outputs, const Tensor& incidence,
                             Initialiser& initialiser)
        : graph_(register_parameter("graph", incidence.clone())),
          jointUpdate_(add<Linear>("joint_update", initialiser.he({outputs, 3 * inputs}, outputs))),
          edgeUpdate_(add<Linear>("edge_update", initialiser.he({outputs, 3 * inputs}, outputs))),
          jointNorm_(add<BatchNorm>("joint_norm", outputs)), edgeNorm_(add<BatchNorm>("edge_norm", outputs)) {}

    std::pair<Tensor, Tensor> forward(const Tensor& joints, const Tensor& edges, Tensor* graph) const {
        if (graph != nullptr) *graph = at::mm(graph_[0], graph_[1].t()).unsqueeze(0);
        const Tensor incidence = graph_.unsqueeze(1);
        return {jointNorm_->relu(
                    ops::convolveGraphs(joints, edges, incidence.mT(), jointUpdate_->weight, jointUpdate_->bias)),
                edgeNorm_->relu(ops::convolveGraphs(edges, joints, incidence, edgeUpdate_->weight, edgeUpdate_->bias))};
    }

private:
    Tensor graph_;
    std::shared_ptr<Linear> jointUpdate_;
    std::shared_ptr<Linear> edgeUpdate_;
    std::shared_ptr<BatchNorm> jointNorm_;
    std::shared_ptr<BatchNorm> edgeNorm_;
};

} // namespace kinelens::engine
