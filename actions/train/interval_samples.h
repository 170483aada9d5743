#pragma once

#include "actions/train/choose_split.h"

namespace kinelens {

/// Fills in what a recipe leaves open: it takes intervals if none of the clips has a label, and the tier that has most.
void chooseSamples(Recipe& recipe, const QList<const Clip*>& clips);

struct IntervalSamples {
    Catalog pieces;
    ChosenSplit chosen;
};

/// The takes' labelled intervals and some background, on their take's side of the split. A lone take is split in time.
IntervalSamples intervalSamples(const Project& project, const Catalog& catalog, const QList<const Clip*>& takes,
                                const Recipe& recipe);

} // namespace kinelens
