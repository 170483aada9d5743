#include "models/engine/training/trainer.h"

#include "models/engine/allocator.h"
#include "models/engine/networks/torch_network.h"
#include "models/engine/training/optimiser.h"
#include "models/engine/training/sampling.h"

namespace kinelens::engine {
namespace {

class TorchTrainer final : public Trainer {
public:
    TorchTrainer(TorchNetwork& network, TrainingPlan plan)
        : network_(network), plan_(std::move(plan)), teacher_(dynamic_cast<TorchNetwork*>(plan_.teacher)),
          adapter_(makeAdapter()), optimiser_(plan_.optimiser, learnedTensors(), plan_.weightDecay) {
        if (plan_.labels.empty()) throw Error("There are no samples to train on.");
    }

    ~TorchTrainer() override { releaseUnusedMemory(); }

    /// What is left after the last full batch sits the epoch out: a tiny batch would upset the norms.
    std::int64_t stepsPerEpoch() const override { return std::ssize(plan_.labels) / batchSize(); }

    StepResult step(std::int64_t index, const StopRequested& stop) override {
        const std::int64_t epoch = index / stepsPerEpoch();
        if (epoch != drawnEpoch_) beginEpoch(epoch);
        const auto draws = std::span(draws_).subspan(index % stepsPerEpoch() * batchSize(), batchSize());

        optimiser_.clearGradients();
        StepResult result;
        const std::size_t atOnce = plan_.atOnce > 0 ? plan_.atOnce : draws.size();
        runStoppable(stop, [&] {
            for (std::size_t first = 0; first < draws.size(); first += atOnce)
                addGradients(draws.subspan(first, std::min(atOnce, draws.size() - first)), result);
        });
        const double progress = (static_cast<double>(index) + 0.5) / static_cast<double>(stepsPerEpoch());
        optimiser_.step(rateAt(plan_.schedule, progress));
        return result;
    }

    NamedArrays state() const override { return toArrays(stateTensors()); }
    void restore(const NamedArrays& state) override { copyInto(stateTensors(), state); }

private:
    std::int64_t batchSize() const { return std::min<std::int64_t>(plan_.batchSize, std::ssize(plan_.labels)); }

    /// Maps the student's features to the teacher's where their widths differ. It is not part of the student.
    Tensor makeAdapter() const {
        if (teacher_ == nullptr || teacher_->featureCount() == network_.featureCount()) return {};
        return Initialiser(plan_.seed + 1)
            .he({teacher_->featureCount(), network_.featureCount()}, 2 * network_.featureCount())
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

    void beginEpoch(std::int64_t epoch) {
        draws_ = drawEpoch(plan_.labels, plan_.balanceClasses, plan_.seed, epoch);
        drawnEpoch_ = epoch;
        for (const auto& [name, parameter] : optimiser_.parameters())
            if (name.ends_with(".graph")) parameter.requires_grad_(epoch >= plan_.frozenGraphEpochs);
    }

    Output askTeacher(std::span<const Draw> draws) const {
        const at::NoGradGuard noGradients;
        teacher_->eval();
        return teacher_->forward(toTensors(plan_.teacherBatches(draws)), {});
    }

    /// Hinton's loss. The square of the temperature keeps its gradients' size whatever that is.
    Tensor softTargetLoss(const Tensor& logits, const Tensor& taught) const {
        const Tensor target = (taught / plan_.temperature).log_softmax(1);
        return at::kl_div((logits / plan_.temperature).log_softmax(1), target, at::Reduction::Sum,
                          /*log_target=*/true) *
               (plan_.temperature * plan_.temperature / static_cast<double>(logits.size(0)));
    }

    void addGradients(std::span<const Draw> draws, StepResult& result) {
        const double share = static_cast<double>(draws.size()) / static_cast<double>(batchSize());
        std::vector<std::int64_t> classes;
        for (const Draw& draw : draws)
            classes.push_back(plan_.labels[draw.sample]);
        const Tensor labels = toTensor(Array({std::ssize(classes)}, classes));
        const Output taught = teacher_ != nullptr ? askTeacher(draws) : Output();

        network_.train();
        const Pass pass{.noise = at::make_generator<at::CPUGeneratorImpl>(draws.front().seed)};
        const Output output = network_.forward(toTensors(plan_.batches(draws)), pass);
        Tensor loss = at::cross_entropy_loss(output.logits, labels, {}, at::Reduction::Mean, /*ignore_index=*/-100,
                                             plan_.labelSmoothing);
        result.loss += share * loss.item<double>();
        result.samples += std::ssize(draws);
        result.correct += output.logits.argmax(1).eq(labels).sum().item<std::int64_t>();
        if (teacher_ != nullptr) {
            const Tensor featureLoss = at::mse_loss(
                adapter_.defined() ? at::linear(output.features, adapter_) : output.features, taught.features);
            result.featureLoss += share * featureLoss.item<double>();
            loss = loss + plan_.distillationWeight * featureLoss;
            if (plan_.softTargetWeight > 0)
                loss = loss + plan_.softTargetWeight * softTargetLoss(output.logits, taught.logits);
        }
        if (!std::isfinite(loss.item<double>()))
            throw Error("The loss is no longer a finite number. Train again with a lower rate.");
        (loss * share).backward();
    }

    TorchNetwork& network_;
    TrainingPlan plan_;
    TorchNetwork* teacher_;
    Tensor adapter_;
    Optimiser optimiser_;
    std::vector<Draw> draws_;
    std::int64_t drawnEpoch_ = -1;
};

} // namespace

std::unique_ptr<Trainer> makeTrainer(Network& network, TrainingPlan plan) {
    return std::make_unique<TorchTrainer>(dynamic_cast<TorchNetwork&>(network), std::move(plan));
}

} // namespace kinelens::engine
