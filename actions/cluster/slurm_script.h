#pragma once

#include "actions/hardware.h"

namespace kinelens {

struct SlurmJob {
    QString name;
    QStringList arguments;     ///< Of kinelens, without the hardware's.
    bool hasOwnConfig = false; ///< The folder config/ stands in for the user's own resources.
};

QString slurmScript(const SlurmJob& job, const Hardware& hardware);

} // namespace kinelens
