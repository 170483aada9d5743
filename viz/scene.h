#pragma once

#include "core/streams/explanation.h"
#include "core/streams/stream.h"

#include <QColor>
#include <QPointF>

class vtkRenderer;

namespace kinelens {

/// A span of a stream, read and ready to draw.
class SceneContent {
public:
    virtual ~SceneContent() = default;
};

/// What a scene draws beside the stream itself, where its kind has them.
struct Overlays {
    bool graph = false; ///< The explanation's.
    bool trails = false;
};

/// Draws one kind of stream. It knows no widget: add its renderer to any vtkRenderWindow.
class Scene {
public:
    virtual ~Scene() = default;
    virtual vtkRenderer* renderer() const = 0;

    /// With `reframe` the camera moves to take it in, as for a new clip. Null empties the scene.
    virtual void setContent(std::shared_ptr<const SceneContent> content, bool reframe) = 0;
    virtual void setTime(qint64 streamUs) = 0;
    /// An empty one turns the colouring off.
    virtual void setExplanation(const Explanation& explanation) = 0;
    virtual void setOverlays(Overlays overlays) = 0;
    virtual void setColours(const QColor& background, const QColor& foreground) = 0;

    /// The view's width over its height.
    virtual void setAspect(double aspect) = 0;

    /// Movements are shares of the view's height.
    virtual void orbit(QPointF movement) = 0;
    virtual void pan(QPointF movement) = 0;
    virtual void zoom(double factor) = 0;
    virtual void resetView() = 0;
};

/// The drawing half of a kind of stream, under the same name as in streamKinds().
struct SceneKind {
    QString name;
    QString partName; ///< What an explanation weighs, for its legend.
    /// It reads from the disk, so call it off the window's thread.
    std::function<std::shared_ptr<const SceneContent>(const Stream& stream, TimeRange range)> load;
    std::function<std::unique_ptr<Scene>()> makeScene;
};

Registry<SceneKind>& sceneKinds();

} // namespace kinelens
