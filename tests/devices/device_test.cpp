// device_test DEVICE: compares every network there with the CPU. DEVICE is cuda:N, or "simulated".

#include "models/engine/networks/torch_network.h"
#include "tests/devices/network_cases.h"
#include "tests/devices/simulated_gpu.h"

#include <iomanip>
#include <iostream>

using namespace kinelens;
using namespace kinelens::engine;
using namespace kinelens::testing;

namespace {

int failures = 0;

void expect(bool holds, const std::string& what) {
    if (holds) return;
    ++failures;
    std::cout << "FAILED: " << what << '\n';
}

struct Trial {
    Trial(NetworkCase tried, const std::string& device, const std::function<void(TrainingPlan&)>& adjust = {}) {
        tried.spec.device = device;
        network = kinelensEngine()->createNetwork(tried.spec, 1);
        TrainingPlan plan = tried.plan();
        plan.loaders = device == "cpu" ? 0 : 2;
        if (adjust) adjust(plan);
        trainer = kinelensEngine()->createTrainer(*network, plan);
    }

    NamedArrays stateAfter(std::int64_t step) const {
        trainer->step(step, {});
        return trainer->state();
    }

    std::unique_ptr<Network> network;
    std::unique_ptr<Trainer> trainer;
};

void compare(const NetworkCase& tried, const std::string& device) {
    const std::string& name = tried.spec.architecture;
    const Trial cpu(tried, "cpu"), gpu(tried, device);
    const Trial mixed(tried, device, [](TrainingPlan& plan) { plan.mixedPrecision = true; });
    const NamedArrays expected = cpu.stateAfter(0);
    const double gradients = distance(gpu.stateAfter(0), expected, gradientPrefix);
    const double inBfloat16 = distance(mixed.stateAfter(0), expected, gradientPrefix);
    const NamedArrays inputs = tried.inputs(std::array<Draw, 2>{{{100}, {101}}});
    const double outputs = distance(gpu.network->infer(inputs, false, {}), cpu.network->infer(inputs, false, {}), "");
    std::cout << std::left << std::setw(16) << name << std::scientific << std::setprecision(1) << " outputs " << outputs
              << "  gradients " << gradients << "  in mixed precision " << inBfloat16 << '\n';
    expect(outputs < 1e-3, name + "'s outputs");
    expect(gradients < 1e-2, name + "'s gradients");
    expect(inBfloat16 < 0.4, name + "'s gradients in mixed precision");
}

/// With a teacher, an adapter and AdamW, so that a checkpoint holds all that it can.
void moveCheckpoints(const NetworkCase& student, NetworkCase teacher, const std::string& device) {
    teacher.spec.sizes["widths"].back() *= 2;
    const Trial cpuTeacher(teacher, "cpu"), gpuTeacher(teacher, device);
    const auto taughtBy = [&](const Trial& taught) {
        return [&](TrainingPlan& plan) {
            plan.optimiser = "adamw";
            plan.teacher = taught.network.get();
            plan.teacherBatches = teacher.inputs;
            plan.distillationWeight = plan.softTargetWeight = 1;
        };
    };
    const Trial stayed(student, "cpu", taughtBy(cpuTeacher)), there(student, device, taughtBy(gpuTeacher)),
        back(student, "cpu", taughtBy(cpuTeacher));
    there.trainer->restore(stayed.stateAfter(0));
    stayed.stateAfter(1);
    back.trainer->restore(there.stateAfter(1));
    expect(distance(back.stateAfter(2), stayed.stateAfter(2), gradientPrefix) < 2e-2, "a checkpoint, there and back");
}

void dropOut(NetworkCase tried, const std::string& device) {
    const NamedArrays whole = Trial(tried, device).stateAfter(0);
    tried.spec.dropout = 0.5;
    const NamedArrays dropped = Trial(tried, device).stateAfter(0);
    expect(distance(dropped, whole, gradientPrefix) > 0.1, "dropout changes the gradients");
    expect(distance(Trial(tried, device).stateAfter(0), dropped, gradientPrefix) < 1e-3, "dropout follows the seed");
}

void runOutOfMemory(const NetworkCase& tried, const std::string& device) {
    const auto fits = [&](std::int64_t atOnce) {
        try {
            Trial(tried, device, [&](TrainingPlan& plan) { plan.atOnce = atOnce; }).stateAfter(0);
            return true;
        } catch (const OutOfMemory&) {
            return false;
        }
    };
    limitSimulatedBlocks(200'000);
    expect(!fits(0) && fits(2), "a batch that is too large fits in parts");
    limitSimulatedBlocks();
}

int check(const std::string& asked) {
    const bool simulated = asked == "simulated";
    if (!simulated && kinelensEngine()->gpuCount() == 0) {
        std::cout << "There is no GPU, or this LibTorch was built without CUDA.\n";
        return 77;
    }
    const std::string device = simulated ? startSimulatedGpu() : asked;
    at::globalContext().setAllowTF32CuDNN(false); // it has three digits
    Architectures untried = allArchitectures();
    std::map<std::string, NetworkCase> cases;
    for (const NetworkCase& tried : networkCases(Scale::Tiny)) {
        compare(tried, device);
        untried.erase(tried.spec.architecture);
        cases[tried.spec.architecture] = tried;
    }
    expect(untried.size() == 1 && untried.contains(outsideArchitecture), "every architecture has a case");
    moveCheckpoints(cases.at("agcnnet"), cases.at("aagcn"), device);
    dropOut(cases.at("agcnnet"), device);
    if (simulated) runOutOfMemory(cases.at("agcnnet"), device);
    return failures == 0 ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return check(argc > 1 ? argv[1] : "cuda:0");
    } catch (const std::exception& error) {
        std::cout << "FAILED: " << error.what() << '\n';
        return 1;
    }
}
