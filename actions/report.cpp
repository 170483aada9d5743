#include "actions/report.h"

#include "core/store/clip_store.h"
#include "core/store/run_store.h"

namespace kinelens {

Report report(const Project& project, const QString& runName) {
    const StoredRun run = StoredRun::getFinished(project, runName);
    const RunResults results(run.record(), run.scores());
    return {.run = runName, .record = results.record(), .evaluation = evaluate(loadCatalog(project), results)};
}

} // namespace kinelens
