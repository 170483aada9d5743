#pragma once

#include "actions/hardware.h"
#include "core/jobs/job_context.h"

#include <QJsonObject>
#include <QMap>

namespace kinelens {

struct BenchRequest {
    QString model;
    QString preset = u"quick"_s;
    QMap<QString, QString> settings;
    double pairs = 11.0 / 60; ///< The share of skeleton clips that hold two people. This is NTU-60's.
    int steps = 3;
};

/// The quickest of the steps, on one ready batch.
struct BenchResult {
    QJsonObject settings;
    qint64 parameters = 0;
    qint64 pairs = 0; ///< In the batch.
    double trainingSeconds = 0;
    double inferenceSeconds = 0;
};

/// Times a model's network on synthetic clips of 60 classes, from random weights.
BenchResult bench(const BenchRequest& request, const Hardware& hardware, JobContext& job);

} // namespace kinelens
