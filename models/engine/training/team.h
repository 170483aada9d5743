#pragma once

#include "models/engine/engine.h"
#include "models/engine/tensors.h"

namespace kinelens::engine {

class TorchTeam : public Team {
public:
    /// Each tensor becomes its sum over the ranks. All are of one type, and on one device.
    virtual void sum(const std::vector<Tensor>& tensors) = 0;
};

std::unique_ptr<Team> makeTeam(const TeamSpec& spec);

} // namespace kinelens::engine
