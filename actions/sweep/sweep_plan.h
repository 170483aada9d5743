#pragma once

#include "actions/fuse.h"
#include "actions/train/train_request.h"

#include <variant>

namespace kinelens {

struct SweepRequest {
    QString name;
    TrainRequest base;  ///< What every run starts from.
    QString comparison; ///< A ready-made comparison's name, or the path of a file like one.
    QStringList varied; ///< Each is KEY=VALUE,VALUE...
    int seeds = 1;
    QString folds; ///< A number, or "subjects" for one each.
    QString on;    ///< One of sweepTargets().
    bool resume = false;
};

/// The clips that a sweep can be judged on. The first is the default.
QStringList sweepTargets();

/// Every run of a sweep, and the rows of its table.
struct SweepPlan {
    struct Row {
        QString title;
        QStringList runs; ///< One for each seed and fold.
        QString by;       ///< An attribute, for each value of which the table has a row.
    };

    QString name;
    QString method; ///< A sentence on what the accuracies are of.
    QList<std::variant<TrainRequest, FuseRequest>> steps;
    QList<Row> rows;

    QJsonObject toJson() const;
    static SweepPlan fromJson(const QJsonObject& json);
};

/// Throws if any of the runs could not start. It writes nothing.
SweepPlan planSweep(const Project& project, const Catalog& catalog, const SweepRequest& request);

} // namespace kinelens
