#pragma once

#include "widgets/common/commands.h"
#include "widgets/common/panel.h"
#include "widgets/state/current_clip.h"

class QLabel;

namespace kinelens {

class ChannelStrip;
class GraphMatrix;
class Marking;
class Stage;
class StreamView;
class ViewControls;

/// The views that the current clip has, with the transport and the timeline.
class Player : public Panel {
    Q_OBJECT

public:
    Player(OpenProject& project, CurrentClip& current, const Marking& marking, const Commands& commands);

private:
    void addTransport(const Commands& commands);
    void addSpeed(const Commands& commands);
    void showStreams();
    void showFurtherStreams();
    void showFlow();
    void showInspection();
    void showInputs();
    void showHands();
    void showSideViews();
    StreamView* takeOrMake(QList<StreamView*>& spare, const QString& kindName);

    OpenProject& project_;
    CurrentClip& current_;
    Stage* stage_;
    QLabel* empty_;
    QList<StreamView*> views_;
    QList<StreamView*> furtherViews_; ///< For the second and later streams of a kind, such as more cameras.
    QList<StreamView*> inputViews_;
    QList<StreamView*> sideViews_;
    StreamView* hands_ = nullptr; ///< Made when it is first wanted.
    OpenStream flow_;             ///< The clip's own, or that of its video.
    GraphMatrix* matrix_;
    ChannelStrip* channels_;
    ViewControls* controls_;
    bool speedWasChosen_ = false;
};

} // namespace kinelens
