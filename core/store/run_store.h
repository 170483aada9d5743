#pragma once

#include "core/runs/run_results.h"
#include "core/store/project.h"
#include "core/store/safetensors.h"

#include <future>

class QLockFile;

namespace kinelens {

/// A run that was cancelled, failed or was killed is Stopped, and can resume.
enum class RunState : quint8 { Training, Stopped, Finished };

QString nameOf(RunState state);

/// A run's entry in the database, and the files in its folder.
class StoredRun {
public:
    static QList<StoredRun> all(const Project& project);
    static std::optional<StoredRun> find(const Project& project, const QString& name);
    /// Throws, naming the runs that there are.
    static StoredRun get(const Project& project, const QString& name);
    static StoredRun getFinished(const Project& project, const QString& name);
    static StoredRun create(const Project& project, const QString& name, const RunRecord& record);
    /// In one transaction, so that nobody sees it without its scores.
    static StoredRun createFinished(const Project& project, const QString& name, const RunRecord& record,
                                    const Scores& scores);

    /// Another project's run, under this name and record. It fills a run of that name, which must be unfinished.
    static void adopt(const Project& project, const QString& name, const RunRecord& record, const StoredRun& other);

    const QString& name() const { return name_; }
    const QString& model() const { return model_; }
    const QString& folder() const { return folder_; }
    /// As it was when this was looked up.
    RunState state() const { return state_; }
    void setState(const Project& project, RunState state);

    /// Tells other connections that the run's files have changed.
    void announceChange(const Project& project) const;

    /// Held while the run is trained. Throws if another job, in any process, holds it.
    std::shared_ptr<QLockFile> lock() const;

    RunRecord record() const;

    Curves curves() const;
    void saveCurves(const Curves& curves) const;

    NamedArrays weights() const;
    void saveWeights(const NamedArrays& weights) const;

    std::optional<TensorFile> checkpoint() const;
    void saveCheckpoint(const TensorFile& checkpoint) const;
    void removeCheckpoint() const;

    Scores scores(bool withFeatures = false) const;
    void saveScores(const Scores& scores) const;
    /// Read on another thread, with the project's classes as they are now.
    std::future<RunResults> results(const Project& project) const;

    bool operator==(const StoredRun&) const = default;

private:
    QString path(QLatin1StringView file) const { return folder_ + u'/' + file; }

    QString name_;
    QString model_;
    QString folder_;
    QString changed_;
    RunState state_ = RunState::Stopped;
};

} // namespace kinelens
