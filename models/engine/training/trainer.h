#pragma once

#include "models/engine/engine.h"

namespace kinelens::engine {

std::unique_ptr<Trainer> makeTrainer(Network& network, TrainingPlan plan);

} // namespace kinelens::engine
