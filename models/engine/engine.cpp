#include "models/engine/engine.h"

#include "models/engine/allocator.h"
#include "models/engine/networks/torch_network.h"
#include "models/engine/training/team.h"
#include "models/engine/training/trainer.h"

namespace kinelens::engine {
namespace {

class TorchEngine final : public Engine {
public:
    TorchEngine() { installAllocator(); }

    std::unique_ptr<Network> createNetwork(const NetworkSpec& spec, std::uint64_t seed) const override {
        const Architectures architectures = allArchitectures();
        const auto found = architectures.find(spec.architecture);
        if (found == architectures.end()) throw Error("There is no architecture \"" + spec.architecture + "\".");
        Initialiser initialiser(seed);
        std::unique_ptr<TorchNetwork> network;
        runStoppable({}, [&] {
            network = found->second(spec, initialiser);
            network->moveTo(at::Device(spec.device));
        });
        return network;
    }

    std::unique_ptr<Trainer> createTrainer(Network& network, TrainingPlan plan) const override {
        std::unique_ptr<Trainer> trainer;
        runStoppable({}, [&] { trainer = makeTrainer(network, std::move(plan)); });
        return trainer;
    }

    std::unique_ptr<Team> joinTeam(const TeamSpec& spec) const override { return makeTeam(spec); }
    int gpuCount() const override { return at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0; }

    void setThreadCount(int threads) const override {
        // LibTorch would otherwise set this thread's count later, to whatever another thread asked for last.
        at::internal::lazy_init_num_threads();
        at::set_num_threads(threads > 0 ? threads : allThreads_);
    }

private:
    int allThreads_ = at::get_num_threads();
};

} // namespace
} // namespace kinelens::engine

const kinelens::engine::Engine* kinelensEngine() {
    static const kinelens::engine::TorchEngine engine;
    return &engine;
}
