#include "actions/report.h"

#include "core/store/clip_store.h"
#include "core/store/run_store.h"

namespace kinelens {

Report report(const Project& project, const QString& runName) {
    const StoredRun run = StoredRun::getFinished(project, runName);
    const Catalog catalog = loadCatalog(project);
    const RunResults results(run.record(), run.scores(), catalog);
    return {.run = runName, .record = results.record(), .evaluation = evaluate(catalog, results)};
}

} // namespace kinelens
