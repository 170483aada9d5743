#pragma once

#include "core/base/array.h"
#include "core/jobs/job_context.h"

#include <QPointF>

namespace kinelens {

/// A place for each row, such that rows which are neighbours lie together. Distances between groups mean little. It
/// follows UMAP (McInnes, Healy and Melville, 2018) on 32 principal components, and always gives the same map.
std::vector<QPointF> layOutMap(const Array& rows, const JobContext& job);

/// The pairs of rows that lie within `share` of the usual distance from a row to its nearest.
std::vector<std::pair<qsizetype, qsizetype>> nearlyEqualRows(const Array& rows, float share, const JobContext& job);

} // namespace kinelens
