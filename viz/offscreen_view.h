#pragma once

#include "viz/scene.h"

namespace kinelens {

/// Draws a stream into pictures, with no window. It uses EGL where there is no display.
class OffscreenView {
public:
    /// Throws if there is no OpenGL.
    OffscreenView(const SceneKind& kind, std::shared_ptr<const Stream> stream, SceneRequest wanted,
                  const Explanation& explanation, QSize size);
    Q_DISABLE_COPY_MOVE(OffscreenView)
    ~OffscreenView();

    QImage at(qint64 streamUs, qint64 companionUs, const JobContext& job);

    QSize size() const { return size_; }
    const Stream& stream() const { return *stream_; }
    bool showsWeights() const { return scene_->showsWeights(); }

private:
    struct Window;

    const SceneKind& kind_;
    std::shared_ptr<const Stream> stream_;
    SceneRequest wanted_;
    QSize size_;
    std::unique_ptr<Scene> scene_;
    std::unique_ptr<Window> window_;
    std::optional<SceneRequest> loaded_;
};

} // namespace kinelens
