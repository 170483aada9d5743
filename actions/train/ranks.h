#pragma once

#include "actions/hardware.h"
#include "core/runs/run.h"
#include "models/engine/engine.h"

class QProcessEnvironment;

namespace kinelens {

/// One of several processes that torchrun or srun has started.
struct Launch {
    engine::TeamSpec team;
    int localRank = 0;

    /// None for a process that is alone.
    static std::optional<Launch> from(const QProcessEnvironment& environment);
};

/// Waits for the other ranks, and points the hardware to the team. All must have been given the same `call`.
std::unique_ptr<engine::Team> joinRanks(Launch launch, const QStringList& call, Hardware& hardware);

/// The first rank names each run that the others are to help with, and then none. They all get its word.
QString agreeOnRun(engine::Team& team, const QString& name = {});

/// The first rank's clips. The others have read the project later, and may have seen other labels.
QList<const Clip*> agreedOn(QList<const Clip*> clips, const Catalog& catalog, const Hardware& hardware);

/// This rank's part of the list.
template <typename Item>
QList<Item> shareOf(const QList<Item>& items, const Hardware& hardware) {
    const auto [first, count] = engine::shareOf(items.size(), hardware.team);
    return items.sliced(first, count);
}

/// Every rank's scores, in the order of the list that they shared.
Scores gatherScores(Scores own, const Hardware& hardware);

} // namespace kinelens
