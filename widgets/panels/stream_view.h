#pragma once

#include "viz/scene_widget.h"
#include "widgets/charts/legend.h"
#include "widgets/state/current_clip.h"

namespace kinelens {

/// One stream of the current clip, at the playhead, over its legend. It holds only the span around the playhead.
class StreamView : public QWidget {
    Q_OBJECT

public:
    StreamView(const SceneKind& kind, OpenProject& project, CurrentClip& current);

    const QString& kind() const { return kind_.name; }
    void showStream(const OpenStream& stream, const QString& caption = {});
    void setOverlays(Overlays overlays);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void followPlayhead();
    void showExplanation();

    const SceneKind& kind_;
    OpenProject& project_;
    CurrentClip& current_;
    SceneWidget* view_;
    OpenStream stream_;
    QString caption_;
    std::optional<qint64> span_; ///< The one that is loaded, or on its way.
    bool needsFraming_ = false;
    std::shared_ptr<Job> loading_;
    int request_ = 0;
    std::optional<Legend> legend_;
};

} // namespace kinelens
