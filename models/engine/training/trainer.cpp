#include "models/engine/training/trainer.h"

#include "models/engine/allocator.h"
#include "models/engine/networks/torch_network.h"
#include "models/engine/training/loader.h"
#include "models/engine/training/mixed_precision.h"
#include "models/engine/training/optimiser.h"
#include "models/engine/training/sampling.h"
#include "models/engine/training/team.h"

namespace kinelens::engine {
namespace {

class TorchTrainer final : public Trainer {
public:
    TorchTrainer(TorchNetwork& network, TrainingPlan plan)
        : network_(network), device_(network.device()), plan_(std::move(plan)),
          teacher_(dynamic_cast<TorchNetwork*>(plan_.teacher)), team_(dynamic_cast<TorchTeam*>(plan_.team)),
          mixed_(plan_.mixedPrecision && MixedPrecision::suits(device_)), adapter_(makeAdapter()),
          optimiser_(plan_.optimiser, learnedTensors(), plan_.weightDecay), loader_(plan_, device_) {}

    ~TorchTrainer() override { releaseUnusedMemory(); }

    std::int64_t stepsPerEpoch() const override { return loader_.stepsPerEpoch(); }

    StepResult step(std::int64_t index, const StopRequested& stop) override {
        for (const auto& [name, parameter] : optimiser_.parameters())
            if (name.ends_with(".graph")) parameter.requires_grad_(index / stepsPerEpoch() >= plan_.frozenGraphEpochs);
        optimiser_.clearGradients();
        Tensor figures;
        runStoppable(stop, [&] {
            for (std::int64_t load = 0; load < loader_.loadsPerStep(); ++load) {
                if (stop && stop()) throw Cancelled();
                const Tensor added = addGradients(loader_.take(index * loader_.loadsPerStep() + load));
                figures = load == 0 ? added : figures + added;
            }
        });
        runStoppable({}, [&] {
            if (team_ != nullptr) figures = sumOverRanks(figures);
            const double progress = (static_cast<double>(index) + 0.5) / static_cast<double>(stepsPerEpoch());
            optimiser_.step(rateAt(plan_.schedule, progress));
            figures = figures.cpu(); // last, since it waits for the device
        });
        if (!figures.isfinite().all().item<bool>())
            throw Error("The loss is no longer a finite number. Train again with a lower rate.");
        return {.loss = figures[0].item<double>(),
                .featureLoss = figures[1].item<double>(),
                .samples = loader_.batchSize(),
                .correct = figures[2].item<std::int64_t>()};
    }

    NamedArrays state() const override { return toArrays(stateTensors()); }
    void restore(const NamedArrays& state) override { copyInto(stateTensors(), state); }

private:
    /// Maps the student's features to the teacher's where their widths differ. It is not part of the student.
    Tensor makeAdapter() const {
        if (teacher_ == nullptr || teacher_->featureCount() == network_.featureCount()) return {};
        return Initialiser(plan_.seed + 1)
            .he({teacher_->featureCount(), network_.featureCount()}, 2 * network_.featureCount())
            .to(device_)
            .requires_grad_();
    }

    NamedTensors learnedTensors() const {
        NamedTensors learned;
        for (const auto& item : network_.named_parameters())
            if (!network_.isFrozen(item.key())) learned[item.key()] = item.value();
        if (adapter_.defined()) learned["adapter"] = adapter_;
        return learned;
    }

    NamedTensors stateTensors() const {
        NamedTensors all = network_.tensors();
        std::erase_if(all, [&](const auto& entry) { return network_.isFrozen(entry.first); });
        all.merge(learnedTensors());
        for (const auto& [name, tensor] : optimiser_.memory())
            all["optimiser." + name] = tensor;
        return all;
    }

    /// In place of its inputs, a batch may bring the answers that it is known to give.
    Output askTeacher(const NamedTensors& inputs) const {
        if (inputs.contains("logits")) return {.logits = inputs.at("logits"), .features = inputs.at("features")};
        const at::NoGradGuard noGradients;
        const auto held = teacher_->use();
        teacher_->eval();
        return teacher_->forward(inputs, {});
    }

    /// Hinton's loss. The square of the temperature keeps its gradients' size whatever that is.
    Tensor softTargetLoss(const Tensor& logits, const Tensor& taught) const {
        const Tensor target = (taught / plan_.temperature).log_softmax(1);
        return at::kl_div((logits / plan_.temperature).log_softmax(1), target, at::Reduction::Sum,
                          /*log_target=*/true) *
               (plan_.temperature * plan_.temperature / static_cast<double>(logits.size(0)));
    }

    Pass passFor(const Load& load) const {
        at::Generator noise = at::globalContext().defaultGenerator(device_).clone();
        noise.set_current_seed(load.draws.front().seed);
        return {.noise = noise};
    }

    /// The load's share of the cross-entropy and of the features' loss, its correct answers, and all of its loss.
    std::array<Tensor, 4> judge(const Load& load) const {
        const MixedPrecision precision(device_, mixed_);
        const double share = static_cast<double>(load.draws.size()) / static_cast<double>(loader_.batchSize());
        const Output taught = teacher_ != nullptr ? askTeacher(load.teacherInputs) : Output();
        network_.train();
        const Output output = network_.forward(load.inputs, passFor(load));
        const Tensor logits = output.logits.to(at::kFloat);
        const Tensor entropy = at::cross_entropy_loss(logits, load.labels, {}, at::Reduction::Mean,
                                                      /*ignore_index=*/-100, plan_.labelSmoothing);
        Tensor loss = entropy, featureLoss = at::zeros_like(entropy);
        if (teacher_ != nullptr) {
            featureLoss = at::mse_loss(adapter_.defined() ? at::linear(output.features, adapter_) : output.features,
                                       taught.features);
            loss = loss + plan_.distillationWeight * featureLoss;
            if (plan_.softTargetWeight > 0)
                loss = loss + plan_.softTargetWeight * softTargetLoss(logits, taught.logits.to(at::kFloat));
        }
        return {share * entropy, share * featureLoss, logits.argmax(1).eq(load.labels).sum(at::kFloat), share * loss};
    }

    /// Returns those figures.
    Tensor addGradients(const Load& load) {
        const auto held = network_.use();
        const std::array figures = judge(load);
        figures.back().backward();
        return at::stack(figures).detach();
    }

    /// Each rank's loss is already its share of the batch's, so the gradients add up to the batch's. The norms'
    /// running statistics are averaged, which keeps the networks equal.
    Tensor sumOverRanks(const Tensor& figures) {
        const at::NoGradGuard noGradients;
        Tensor all = figures.cpu();
        std::vector shared{all};
        // Beside GPUs they go first, through Gloo, which notices at once that a rank has gone. NCCL would wait for it.
        if (!device_.is_cpu()) team_->sum(std::exchange(shared, {}));
        for (const auto& buffer : network_.named_buffers())
            if (buffer.key().ends_with("running_mean") || buffer.key().ends_with("running_var"))
                shared.push_back(buffer.value().div_(team_->size()));
        for (const auto& [name, parameter] : optimiser_.parameters())
            if (parameter.grad().defined()) shared.push_back(parameter.grad());
        team_->sum(shared);
        return all;
    }

    TorchNetwork& network_;
    at::Device device_;
    TrainingPlan plan_;
    TorchNetwork* teacher_;
    TorchTeam* team_;
    bool mixed_;
    Tensor adapter_;
    Optimiser optimiser_;
    Loader loader_;
};

} // namespace

std::unique_ptr<Trainer> makeTrainer(Network& network, TrainingPlan plan) {
    return std::make_unique<TorchTrainer>(dynamic_cast<TorchNetwork&>(network), std::move(plan));
}

} // namespace kinelens::engine
