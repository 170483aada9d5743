#pragma once

#include "viz/scene_widget.h"
#include "widgets/charts/legend.h"
#include "widgets/state/current_clip.h"

class QSpacerItem;

namespace kinelens {

class ViewSliders;

/// One stream of the current clip, at the playhead, over its legend. It holds only the span around the playhead.
class StreamView : public QWidget {
    Q_OBJECT

public:
    StreamView(const SceneKind& kind, OpenProject& project, CurrentClip& current);

    const QString& kind() const { return kind_.name; }
    const std::shared_ptr<const Stream>& stream() const { return stream_.stream; }
    /// One with a title is another stream, and shows only the explanation that it is given.
    void showStream(const OpenStream& stream, const QString& title = {}, const Explanation& own = {});
    void setOverlays(const Overlays& overlays);

    bool isLoading() const { return loading_ != nullptr; }
    /// Whether it has yet to show the playhead's frame in full.
    bool isBehind() const { return loading_ || finishing_ || !view_->isDrawn(); }
    /// The title, or what the scene has to say of its content.
    const QString& caption() const { return title_.isEmpty() ? contentCaption_ : title_; }
    const std::optional<Legend>& legend() const { return legend_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    const Explanation& explanation() const;
    void followPlayhead();
    /// Null unless another of the clip's streams is drawn with this one.
    const OpenStream* companion() const;
    bool dragJoint(const QMouseEvent& event);
    void load();
    void finish(const SceneRequest& request);
    void showExplanation();
    void showLegend();
    void fitFooter();

    const SceneKind& kind_;
    OpenProject& project_;
    CurrentClip& current_;
    SceneWidget* view_;
    QSpacerItem* footer_; ///< Room for the legend and the caption.
    ViewSliders* sliders_ = nullptr;
    OpenStream stream_;
    QString title_;
    Explanation own_;
    QString contentCaption_;
    Overlays overlays_;
    std::optional<SceneRequest> requested_; ///< What is loaded, or on its way.
    bool needsFraming_ = false;
    std::vector<Grip> grips_;
    std::optional<Grip> dragged_;
    std::shared_ptr<Job> loading_;
    std::shared_ptr<Job> finishing_;
    int streamNumber_ = 0;
    std::optional<Legend> legend_;
};

} // namespace kinelens
