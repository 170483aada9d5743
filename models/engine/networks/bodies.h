#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// A batch's people, folded into [N M, V, T, C], on their way through the blocks. Those who are absent from one place
/// are all alike, so one of them can go for all.
class Bodies {
public:
    /// Turns the bodies of each input into the last block's.
    using Blocks = std::function<void(std::vector<Tensor>& bodies)>;

    /// The inputs are [N, T, M, V, C]. Dropout makes bodies differ, and explanations are of each.
    Bodies(const std::vector<Tensor>& inputs, const Pass& pass, double dropout)
        : people_(inputs[0].size(2)), isPlain_(!inputs[0].is_cpu() || inputs[0].scalar_type() != at::kFloat ||
                                               pass.explain || (dropout > 0 && pass.noise)) {
        Shape absentAt(people_, -1);
        for (std::int64_t body = 0; !isPlain_ && body < inputs[0].size(0) * people_; ++body) {
            const bool isAbsent = std::ranges::all_of(inputs, [&](const Tensor& input) { return isZero(input, body); });
            std::int64_t& known = absentAt[body % people_];
            if (isAbsent && known >= 0) {
                ++copies_[places_.emplace_back(known)];
                continue;
            }
            if (isAbsent) known = std::ssize(distinct_);
            places_.push_back(std::ssize(distinct_));
            distinct_.push_back(body);
            copies_.push_back(1);
        }
    }

    /// The mean over people, joints and frames of what the blocks make, with the inputs' channels side by side.
    Tensor pooled(std::vector<Tensor> folded, bool training, const Blocks& blocks) const {
        const bool shares = distinct_.size() < places_.size();
        for (Tensor& x : folded)
            if (shares) x = x.index_select(0, at::tensor(distinct_));
        const ops::Copies copies(training ? copies_ : Shape());
        // Outside training no body waits for another, so a few at a time go all the way, and stay in the cache.
        const std::int64_t count = folded[0].size(0), rows = folded[0].size(1) * folded[0].size(2);
        const std::int64_t atOnce =
            training || isPlain_ ? count : at::get_num_threads() * std::max<std::int64_t>(1, rowsAtOnce / rows);
        std::vector<Tensor> means;
        for (std::int64_t first = 0; first < count; first += atOnce) {
            std::vector<Tensor> some = folded;
            for (Tensor& x : some)
                x = x.slice(0, first, first + atOnce);
            blocks(some);
            for (Tensor& x : some)
                x = x.flatten(1, 2).mean(1);
            means.push_back(at::cat(some, 1));
        }
        const Tensor all = at::cat(means);
        return (shares ? all.index_select(0, at::tensor(places_)) : all).unflatten(0, {-1, people_}).mean(1);
    }

private:
    static constexpr std::int64_t rowsAtOnce = 16'000;

    bool isZero(const Tensor& input, std::int64_t body) const {
        const Tensor dense = input.contiguous();
        const std::int64_t frames = dense.size(1), length = dense.size(3) * dense.size(4);
        for (std::int64_t frame = 0; frame < frames; ++frame) {
            const float* pose =
                dense.data_ptr<float>() + ((body / people_ * frames + frame) * people_ + body % people_) * length;
            if (std::any_of(pose, pose + length, [](float value) { return value != 0; })) return false;
        }
        return true;
    }

    std::int64_t people_;
    bool isPlain_;
    Shape distinct_; ///< The bodies that go through.
    Shape copies_;   ///< How many each of those stands for.
    Shape places_;   ///< For each body, which of those it is.
};

} // namespace kinelens::engine
