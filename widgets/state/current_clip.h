#pragma once

#include "actions/predict.h"
#include "core/store/label_store.h"
#include "widgets/state/open_project.h"
#include "widgets/state/playhead.h"

namespace kinelens {

struct OpenStream {
    StreamInfo info;
    std::shared_ptr<const Stream> stream;
    std::vector<float> activity; ///< It comes later, since a video has to be decoded for it.
    std::vector<std::int64_t> marks;
};

/// The clip in view. Its streams, its history and what the run makes of it each arrive from their own lane.
class CurrentClip : public QObject {
    Q_OBJECT

public:
    explicit CurrentClip(OpenProject& project);

    /// Null if none is in view.
    const Clip* clip() const;
    const QString& id() const { return id_; }
    void show(const QString& clipId);

    Playhead& playhead() { return playhead_; }
    const QList<OpenStream>& streams() const { return streams_; }
    /// Null if the clip has none of that kind.
    const OpenStream* stream(const QString& kind) const;
    const QList<Edit>& history() const { return history_; }
    /// Empty until it arrives.
    const Inspection& inspection() const { return inspection_; }
    bool isInspecting() const { return inspecting_; }
    /// That of the chosen layer. Empty until it arrives.
    const Explanation& explanation() const;
    /// The choice holds from clip to clip.
    void chooseLayer(const QString& title);
    /// The run's stored scores, or else those of the inspection.
    QList<Guess> guesses() const;
    /// Why there is nothing to see, or no inspection.
    const QString& problem() const { return problem_; }

Q_SIGNALS:
    void changed();
    void streamsArrived();
    void activityArrived();
    void inspectionChanged();
    void historyArrived();

private:
    /// Only the latest request on a lane is answered.
    template <typename Work, typename Done>
    void request(Lane lane, const Work& work, const Done& done);
    void openStreams();
    void measureActivity();
    void inspect();
    void readHistory();

    OpenProject& project_;
    Playhead playhead_;
    QString id_;
    QList<OpenStream> streams_;
    QList<Edit> history_;
    Inspection inspection_;
    bool inspecting_ = false;
    QString layer_;
    QString problem_;
    std::shared_ptr<Inspector> inspector_ = std::make_shared<Inspector>();
    QMap<Lane, std::shared_ptr<Job>> latest_;
};

} // namespace kinelens
