#pragma once

// The whole interface of the module that holds LibTorch. It names nothing but the standard library.

#include "core/base/array.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace kinelens::plugin {
class Network;
}

namespace kinelens::engine {

class OutOfMemory : public Error {
public:
    OutOfMemory() : Error("The device has run out of memory.") {}
};

/// The architecture of a network that a plugin makes.
inline constexpr const char* outsideArchitecture = "outside";

struct NetworkSpec {
    std::string architecture;
    std::int64_t classes = 0;
    std::map<std::string, std::vector<std::int64_t>> sizes;
    NamedArrays constants; ///< Such as the body's graph.
    double dropout = 0;
    std::map<std::string, double> rates; ///< Any other dropouts.
    std::function<std::shared_ptr<plugin::Network>()> outside;
    std::string device = "cpu"; ///< Or "cuda:N". The first weights are the same on each.

    std::int64_t size(const std::string& name) const { return sizes.at(name).at(0); }
    std::int64_t sizeOr(const std::string& name, std::int64_t usual) const {
        return sizes.contains(name) ? size(name) : usual;
    }
};

/// Asked many times within a batch. Once it returns true, the call in progress throws Cancelled.
using StopRequested = std::function<bool()>;

/// Every network keeps its last layer under these names, one row a class, so that rows can move between runs.
inline constexpr const char* classifierWeight = "classifier.weight";
inline constexpr const char* classifierBias = "classifier.bias";
/// What the names of a pretrained part's weights start with, in a network that has one.
inline constexpr const char* backbonePrefix = "backbone.";

class Network {
public:
    virtual ~Network() = default;
    virtual std::int64_t parameterCount() const = 0;
    /// The parameters and the running statistics.
    virtual NamedArrays weights() const = 0;
    virtual void setWeights(const NamedArrays& weights) = 0;
    /// Returns "logits" and "features", where its inputs give them, and with `explain` the arrays that show what the
    /// network attended to. With the input "direction", a weight for each class, those show instead the evidence for
    /// that sum of logits: gradient times activation.
    virtual NamedArrays infer(const NamedArrays& inputs, bool explain, const StopRequested& stop) = 0;
};

/// One showing of one sample. All of its augmentation follows from the seed.
struct Draw {
    std::size_t sample = 0;
    std::uint64_t seed = 0;
};

/// Where one of several processes meets the others.
struct TeamSpec {
    int rank = 0;
    int size = 1;
    std::string host;
    std::uint16_t port = 0;
    bool launcherListens = false; ///< At that port. Otherwise rank 0 does.
    std::string attempt;          ///< Keeps the ranks apart from earlier ones of the same launcher.
    std::string machine;          ///< With the device, it tells one GPU from another.
    std::string device = "cpu";
};

/// Processes that train one network together. Each makes the same calls, in the same order.
class Team {
public:
    virtual ~Team() = default;
    virtual int rank() const = 0;
    virtual int size() const = 0;
    /// What each rank gave, in their order. Throws once another has gone.
    virtual std::vector<std::string> exchange(const std::string& bytes) = 0;
};

/// The start and the length of this rank's part of so many things. Without a team it has all.
inline std::pair<std::int64_t, std::int64_t> shareOf(std::int64_t count, const Team* team) {
    if (team == nullptr) return {0, count};
    const std::int64_t first = count * team->rank() / team->size();
    return {first, count * (team->rank() + 1) / team->size() - first};
}

/// Collates the inputs of a batch. With loaders, several threads call it at once.
using BatchSource = std::function<NamedArrays(std::span<const Draw>)>;

struct Schedule {
    std::int64_t epochs = 1;
    double rate = 0.1;
    std::int64_t warmupEpochs = 0;
    std::vector<std::int64_t> dropEpochs; ///< The rate falls tenfold at each. With none it follows a cosine.
};

struct TrainingPlan {
    std::vector<std::int64_t> labels; ///< The class of each training sample.
    BatchSource batches;
    std::uint64_t seed = 0;
    std::int64_t batchSize = 32;
    std::int64_t atOnce = 0; ///< Above 0, a batch goes through in parts of about this many, whose gradients add up.
    bool balanceClasses = false;
    int loaders = 0;             ///< Threads that collate ahead, while the device computes.
    bool mixedPrecision = false; ///< bfloat16, on a GPU that has it.
    Team* team = nullptr;        ///< Each batch is divided among its ranks.

    std::string optimiser = "sgd";
    Schedule schedule;
    double weightDecay = 0;
    double labelSmoothing = 0;
    std::int64_t frozenGraphEpochs = 0;

    Network* teacher = nullptr; ///< Frozen. It sees the same draws, through its own pipeline.
    BatchSource teacherBatches;
    double distillationWeight = 0;
    double softTargetWeight = 0; ///< Above 0, the teacher must have the student's classes.
    double temperature = 1;
};

struct StepResult {
    double loss = 0; ///< Cross-entropy alone, so that runs with and without a teacher compare.
    double featureLoss = 0;
    std::int64_t samples = 0;
    std::int64_t correct = 0;
};

class Trainer {
public:
    virtual ~Trainer() = default;
    virtual std::int64_t stepsPerEpoch() const = 0;
    /// Steps count from 0 across epochs. What a step does depends on the plan, the state and its index alone.
    virtual StepResult step(std::int64_t index, const StopRequested& stop) = 0;
    /// The weights that change, and the optimiser's memory.
    virtual NamedArrays state() const = 0;
    virtual void restore(const NamedArrays& state) = 0;
};

class Engine {
public:
    virtual ~Engine() = default;
    virtual std::unique_ptr<Network> createNetwork(const NetworkSpec& spec, std::uint64_t seed) const = 0;
    /// The network, and the plan's teacher, must outlive the trainer.
    virtual std::unique_ptr<Trainer> createTrainer(Network& network, TrainingPlan plan) const = 0;
    /// Waits until all ranks have come.
    virtual std::unique_ptr<Team> joinTeam(const TeamSpec& spec) const = 0;
    virtual int gpuCount() const = 0;
    /// Applies to the calling thread's work from here on. 0 is every core, or OMP_NUM_THREADS where that is set.
    virtual void setThreadCount(int threads) const = 0;
};

} // namespace kinelens::engine

/// The module's entry point.
extern "C" const kinelens::engine::Engine* kinelensEngine();
