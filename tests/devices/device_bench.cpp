// device_bench DEVICE STEPS [NETWORK...]: prints the seconds of a training step at the papers' widths, in float32 and
// in mixed precision. beside_pytorch.py calls it.

#include "models/engine/training/sampling.h"
#include "tests/devices/network_cases.h"

#include <chrono>
#include <iostream>

using namespace kinelens;

namespace {

double secondsPerStep(const testing::NetworkCase& timed, bool mixed, int steps) {
    const auto network = kinelensEngine()->createNetwork(timed.spec, 0);
    engine::TrainingPlan plan = timed.plan();
    plan.batches = [ready = timed.inputs(engine::drawEpoch(plan.labels, false, 0, 0))](auto) { return ready; };
    plan.loaders = timed.spec.device == "cpu" ? 0 : 4;
    plan.mixedPrecision = mixed;
    plan.schedule.rate = 1e-6;
    const auto trainer = kinelensEngine()->createTrainer(*network, plan);
    const int warmUp = 1 + steps / 4;
    auto start = std::chrono::steady_clock::now();
    for (int step = 0; step < warmUp + steps; ++step) {
        if (step == warmUp) start = std::chrono::steady_clock::now();
        trainer->step(step, {});
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / steps;
}

} // namespace

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        const int steps = std::stoi(arguments.at(1));
        for (testing::NetworkCase timed : testing::networkCases(testing::Scale::Paper)) {
            if (arguments.size() > 2 && std::ranges::count(arguments, timed.spec.architecture) == 0) continue;
            timed.spec.device = arguments[0];
            std::cout << timed.spec.architecture << ' ' << secondsPerStep(timed, false, steps);
            if (timed.spec.device != "cpu") std::cout << ' ' << secondsPerStep(timed, true, steps);
            std::cout << '\n';
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
