#pragma once

#include "core/runs/run.h"
#include "core/store/project.h"

namespace kinelens {

struct ChosenSplit {
    Split split;
    std::optional<Split> seeded; ///< The seeded split as it is to be stored, if that was chosen.
    QStringList notes;
};

/// The names that a recipe can give: the project's, and the seeded split.
QStringList splitChoices(QStringList stored);

/// The recipe's test query or named split; else the first standard split that has both training and test clips; else
/// the seeded 80/20. A recipe's fold then divides that split's training clips.
ChosenSplit chooseSplit(const Project& project, const Catalog& catalog, const QList<const Clip*>& clips,
                        const Recipe& recipe);

} // namespace kinelens
