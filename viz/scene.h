#pragma once

#include "core/streams/explanation.h"
#include "core/streams/mask.h"
#include "viz/orbit_camera.h"

#include <QColor>

class vtkRenderWindow;

namespace kinelens {

/// A joint that can be dragged over a picture.
struct Grip {
    qsizetype frame = 0; ///< Of the skeleton.
    qsizetype person = 0;
    int joint = 0;
    QPointF place; ///< In shares of the picture.
    QSizeF units;  ///< The picture's size, as the skeleton measures it.

    /// With no depth.
    QVector3D asRecorded() const { return QVector3D(QPointF(place.x() * units.width(), place.y() * units.height())); }
    bool operator==(const Grip&) const = default;
};

/// A span of a stream, read and ready to draw.
class SceneContent {
public:
    virtual ~SceneContent() = default;

    QString caption;
    QJsonObject used;        ///< The value that it took for each slider.
    bool unfinished = false; ///< Its kind's finish() has work to do, after which it is loaded again.
    std::vector<Grip> grips;
};

enum class FlowStyle : quint8 { Hidden, Wheel, Arrows, Input };

/// What a scene draws beside the stream itself, where its kind has them.
struct Overlays {
    bool graph = false; ///< The one that a model learned, or gets.
    bool trails = false;
    bool filters = false;
    bool heat = true;
    bool skeleton = true; ///< Over a video.
    FlowStyle flow = FlowStyle::Hidden;
    Mask hidden; ///< From the model, on the stream's clock.

    bool operator==(const Overlays&) const = default;
};

/// What to load of a stream.
struct SceneRequest {
    TimeRange range;
    Overlays overlays;
    QJsonObject input; ///< An explanation's, if there is one for this stream.
    QJsonObject moved; ///< The sliders that the user has moved.
    int detail = 0;    ///< The scene's.
    std::shared_ptr<const Stream>
        companion; ///< The clip's stream of the kind that is drawn with this one, if it has one.
    qint64 companionUs = 0;
    std::optional<Grip> dragged;

    bool operator==(const SceneRequest&) const = default;
};

/// Draws one kind of stream. It knows no widget: add it to any vtkRenderWindow.
class Scene {
public:
    virtual ~Scene() = default;

    virtual void addTo(vtkRenderWindow* window) = 0;
    virtual OrbitCamera& camera() = 0;

    /// With `reframe` the camera moves to take it in, as for a new clip. Null empties the scene.
    virtual void setContent(std::shared_ptr<const SceneContent> content, bool reframe) = 0;
    virtual void setTime(qint64 streamUs) = 0;
    /// An empty one turns the colouring off.
    virtual void setExplanation(const Explanation& explanation) = 0;
    /// Whether the explanation's parts colour anything, and so need their legend.
    virtual bool showsWeights() const = 0;
    virtual void setOverlays(const Overlays& overlays) = 0;
    virtual void setColours(const QColor& background, const QColor& foreground) = 0;
    /// In the window's own units, of which each is `pixelRatio` pixels.
    virtual void setSize(QSize size, double pixelRatio) = 0;
    /// For a picture, the pixels along its long side that would show at this size and zoom.
    virtual int detail() const { return 0; }
    /// For a picture, what lies at a point, in shares of the picture. The point is from the view's centre, in its
    /// heights.
    virtual QPointF placeAt(QPointF /*fromCentre*/) const { return {}; }
};

/// A value of SceneRequest::moved.
struct SceneSlider {
    QString key;
    QString title;
    QString help;
    QString unit;
    QList<double> stops;                  ///< A stop at 0 is shown as off.
    bool Overlays::* shownWith = nullptr; ///< Null for always.
};

/// The drawing half of a kind of stream, under the same name as in streamKinds().
struct SceneKind {
    QString name;
    QString partName;                 ///< What an explanation weighs, for its legend.
    QList<bool Overlays::*> overlays; ///< Those that it draws.
    QList<SceneSlider> sliders;
    /// What to have loaded at a time. It keeps of `wanted` only what matters to the loading, and reads nothing.
    std::function<SceneRequest(const Stream& stream, qint64 streamUs, SceneRequest wanted)> request;
    /// It reads from the disk, so call it off the window's thread.
    std::function<std::shared_ptr<const SceneContent>(const Stream& stream, const SceneRequest& request)> load;
    std::function<std::unique_ptr<Scene>()> makeScene;
    QString companionKind;
    bool isPicture = false; ///< It is panned, where a space is orbited.
    /// Does some of the slow work that unfinished content waits for.
    std::function<void(const Stream& stream, const SceneRequest& request, const JobContext& job)> finish;
};

Registry<SceneKind>& sceneKinds();

} // namespace kinelens
