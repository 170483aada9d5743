#include "viz/scene_widget.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QMouseEvent>
#include <QTimer>

#include <QVTKOpenGLNativeWidget.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkRenderer.h>

namespace kinelens {

void prepareOpenGl() {
    QSurfaceFormat::setDefaultFormat(QVTKOpenGLNativeWidget::defaultFormat());
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

SceneWidget::SceneWidget(std::unique_ptr<Scene> scene, QWidget* parent)
    : QWidget(parent), scene_(std::move(scene)), surface_(new QVTKOpenGLNativeWidget(this)) {
    // VTK gets no input at all, which also turns off its bare keys.
    surface_->setAttribute(Qt::WA_TransparentForMouseEvents);
    surface_->setFocusPolicy(Qt::NoFocus);
    surface_->renderWindow()->SetMultiSamples(0); // several times slower in software
    scene_->addTo(surface_->renderWindow());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(surface_);
    setFocusPolicy(Qt::ClickFocus);
    setCursor(Qt::OpenHandCursor);
}

SceneWidget::~SceneWidget() {
    delete surface_; // while the scene's renderer is still there to release its buffers
}

Scene& SceneWidget::change() {
    if (!std::exchange(drawingIsDue_, true))
        QTimer::singleShot(0, this, [this] {
            if (onChange) onChange();
            drawingIsDue_ = false;
            if (isVisible() && surface_->isValid()) surface_->renderWindow()->Render();
        });
    return *scene_;
}

bool SceneWidget::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Show)
        change().setColours(palette().color(QPalette::Base), palette().color(QPalette::Text));
    if (event->type() == QEvent::Resize || event->type() == QEvent::DevicePixelRatioChange)
        change().setSize(size().expandedTo({8, 8}), devicePixelRatio());
    const bool isDrag = event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseMove ||
                        event->type() == QEvent::MouseButtonRelease;
    return (isDrag && onMouse && onMouse(dynamic_cast<const QMouseEvent&>(*event))) || QWidget::event(event);
}

void SceneWidget::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
}

void SceneWidget::mouseMoveEvent(QMouseEvent* event) {
    const QPointF movement = (event->position() - std::exchange(lastMouse_, event->position())) / height();
    if (event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier))
        change().camera().orbit(movement);
    else
        change().camera().pan(movement);
}

void SceneWidget::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    change().camera().reset();
}

void SceneWidget::wheelEvent(QWheelEvent* event) {
    change().camera().zoom(std::pow(1.0015, event->angleDelta().y()));
}

} // namespace kinelens
