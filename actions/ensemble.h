#pragma once

#include "actions/loaded_model.h"
#include "actions/predict.h"

namespace kinelens {

/// The networks behind a run: its own, or those of a fusion's parts. It belongs to one thread.
class Ensemble {
public:
    Ensemble(const Project& project, const StoredRun& run);

    const QString& streamKind() const { return members_.front().model.streamKind; }
    /// Why a stream cannot go in, or nothing if it can.
    QString objection(const QString& kind, const QJsonObject& details) const;

    /// A fusion is explained by each of its networks as a whole, and a single network by each layer.
    Inspection runOn(const Stream& stream, bool explain, const JobContext& job) const;

private:
    struct Member {
        QString name;
        float weight;
        LoadedModel model;
    };

    void add(const Project& project, const StoredRun& run, double weight, int depth);

    std::vector<Member> members_;
};

} // namespace kinelens
