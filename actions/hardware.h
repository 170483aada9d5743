#pragma once

#include "core/text.h"

namespace kinelens {

namespace engine {
class Team;
}

/// Where networks run. It is no part of a run's recipe, so a run can resume on other hardware.
struct Hardware {
    QString device = u"auto"_s; ///< Or cpu, cuda or cuda:N.
    bool fullPrecision = false; ///< Otherwise a GPU trains in mixed precision.
    qint64 atOnce = 0;          ///< Above 0, a batch goes through this many clips at a time.
    int localRank = 0;          ///< Ranks on one machine take its GPUs in turn.
    engine::Team* team = nullptr;

    /// Throws UsageError if no machine could have that device.
    void check() const;
    /// "cpu" or "cuda:N". It loads LibTorch. Throws UsageError if there is no such device.
    std::string chosenDevice() const;
    /// Whether this process is the one that writes.
    bool leads() const;
};

/// What `device` can be on this machine. It loads LibTorch.
QStringList deviceChoices();

} // namespace kinelens
