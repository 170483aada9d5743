#pragma once

#include "viz/scene.h"

#include <QWidget>

class QVTKOpenGLNativeWidget;

namespace kinelens {

/// Call before the QApplication is made.
void prepareOpenGl();

/// Shows a scene, and turns the mouse into its camera's moves: drag to orbit, right-drag to pan, the wheel to zoom and
/// a double click to reset.
class SceneWidget : public QWidget {
public:
    explicit SceneWidget(std::unique_ptr<Scene> scene, QWidget* parent = nullptr);
    ~SceneWidget() override;

    /// The scene, which is drawn again once the caller is done with it. Many changes make one drawing.
    Scene& change();
    const Scene& scene() const { return *scene_; }
    bool isDrawn() const { return !drawingIsDue_; }
    /// Called before each drawing, which may need more detail than was loaded.
    std::function<void()> onChange;
    /// Hears of presses, drags and releases first, and returns whether it took them.
    std::function<bool(const QMouseEvent&)> onMouse;
    /// Scene::placeAt, for a point of the widget.
    QPointF placeAt(QPointF point) const { return scene_->placeAt((point - QRectF(rect()).center()) / height()); }

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    std::unique_ptr<Scene> scene_;
    QVTKOpenGLNativeWidget* surface_;
    QPointF lastMouse_;
    bool drawingIsDue_ = false;
};

} // namespace kinelens
