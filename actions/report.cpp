#include "actions/report.h"

#include "core/store/clip_store.h"
#include "core/store/run_store.h"

namespace kinelens {

Report report(const Project& project, const QString& runName) {
    std::future<RunResults> reading = StoredRun::getFinished(project, runName).results(project);
    Catalog catalog = loadLabels(project);
    const RunResults results = reading.get();
    if (results.record().isOfIntervals()) catalog = loadCatalog(project);
    return {.run = runName, .record = results.record(), .evaluation = evaluate(catalog, results)};
}

} // namespace kinelens
