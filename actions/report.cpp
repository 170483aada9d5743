#include "actions/report.h"

#include "core/store/clip_store.h"
#include "core/store/run_store.h"

namespace kinelens {

Report report(const Project& project, const QString& runName) {
    std::future<RunResults> reading = StoredRun::getFinished(project, runName).results(project);
    const Catalog catalog = loadCatalog(project);
    const RunResults results = reading.get();
    return {.run = runName, .record = results.record(), .evaluation = evaluate(catalog, results)};
}

} // namespace kinelens
