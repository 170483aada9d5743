#pragma once

#include "actions/explain/inspector.h"
#include "core/store/edit_store.h"
#include "viz/scene.h"
#include "widgets/state/open_project.h"
#include "widgets/state/playhead.h"

namespace kinelens {

struct OpenStream {
    StreamInfo info;
    std::shared_ptr<const Stream> stream;
    std::vector<float> activity; ///< It comes later, since a video has to be decoded for it.
    std::vector<std::int64_t> marks;
    std::vector<float> waveform;   ///< Only the first stream's. It also comes later.
    std::vector<TimeRange> doubts; ///< Likewise, of any stream.
};

/// Another clip, or this one as another run sees it, to be played beside it.
struct SideView {
    QString title;
    OpenStream stream; ///< Placed on the current clip's clock.
    Explanation explanation;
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
    /// Whether it has frames, and they are this clip's and not those of the one before.
    bool isOpen() const { return openId_ == id_ && !playhead_.frameTimes().empty(); }

    /// It may be one that is still on its way to the disk, which interval() does not give yet.
    const QString& intervalId() const { return intervalId_; }
    const Interval* interval() const { return clip() != nullptr ? clip()->interval(intervalId_) : nullptr; }
    void selectInterval(const QString& intervalId);

    Playhead& playhead() { return playhead_; }
    const QList<OpenStream>& streams() const { return streams_; }
    /// Null if the clip has none of that kind.
    const OpenStream* stream(const QString& kind) const;
    /// The skeleton that lies in a video's picture, or null.
    const OpenStream* skeletonIn(const StreamInfo& video) const;
    /// While this is set, a drag in a video moves a joint of that skeleton.
    std::function<void(const QString& role, const Grip& dropped)> onJointDropped;
    /// The latest few edits, newest first.
    const QList<Edit>& history() const { return history_; }
    /// Empty until it arrives.
    const Inspection& inspection() const { return inspection_; }
    bool isInspecting() const { return inspecting_; }
    /// That of the chosen layer. Empty until it arrives.
    const Explanation& explanation() const;
    /// The choice holds from clip to clip.
    void chooseLayer(const QString& title);
    /// In place of a class: the run's best guess, and the clip's label or else the second best.
    static inline const QString itsPrediction = u"prediction"_s, itsRival = u"rival"_s;
    /// It holds from clip to clip, as does the mask.
    void askFor(const Contrast& contrast);
    /// With this clip's own classes.
    Contrast contrast() const;
    const Mask& mask() const { return mask_; }
    void setMask(const Mask& mask);
    /// For the Inference lane.
    const std::shared_ptr<Inspector>& inspector() const { return inspector_; }
    const QList<SideView>& sideViews() const { return sideViews_; }
    void setSideViews(const QList<SideView>& views);

    /// The run's stored scores, or else those of the inspection.
    QList<Guess> guesses() const;
    /// Why there is nothing to see, or no inspection.
    const QString& problem() const { return problem_; }

Q_SIGNALS:
    void changed();
    void selectionChanged();
    void streamsArrived();
    void activityArrived();
    void inspectionStarted();
    void inspectionChanged();
    void maskChanged();
    void sideViewsChanged();
    void historyArrived();

private:
    /// Only the latest request on a lane is answered.
    template <typename Work, typename Done>
    void request(Lane lane, const Work& work, const Done& done);
    void openStreams();
    void setFrames();
    void followEdits();
    void measureSound();
    void measureActivity();
    void inspect();
    void readHistory();

    OpenProject& project_;
    Playhead playhead_;
    QString id_;
    QString openId_;
    QString intervalId_;
    QList<StreamInfo> askedFor_;
    QList<OpenStream> streams_;
    QList<Edit> history_;
    Inspection inspection_;
    bool inspecting_ = false;
    Contrast asked_;
    Mask mask_;
    QList<SideView> sideViews_;
    QString layer_;
    QString problem_;
    std::shared_ptr<Inspector> inspector_ = std::make_shared<Inspector>();
    QMap<Lane, std::shared_ptr<Job>> latest_;
};

} // namespace kinelens
