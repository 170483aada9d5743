#include "viz/orbit_camera.h"

#include <QQuaternion>
#include <QtMath>

#include <vtkCamera.h>
#include <vtkRenderer.h>

namespace kinelens {
namespace {

constexpr float fieldOfViewDegrees = 30;

/// With no turn the camera looks along +z, as the one that made the recording did.
QQuaternion orientation(float azimuthDegrees, float elevationDegrees) {
    return QQuaternion::fromEulerAngles(elevationDegrees, azimuthDegrees, 0);
}

} // namespace

void OrbitCamera::frame(QVector3D centre, QSizeF reach, bool flat) {
    centre_ = centre;
    reach_ = reach;
    if (std::exchange(flat_, flat) != flat) reset();
    apply();
}

void OrbitCamera::setHome(float azimuthDegrees, float elevationDegrees) {
    view_ = home_ = {.azimuthDegrees = azimuthDegrees, .elevationDegrees = elevationDegrees};
}

void OrbitCamera::faceForwards() {
    facesForwards_ = true;
    setHome(0, 0);
}

void OrbitCamera::setAspect(double aspect) {
    aspect_ = aspect;
    apply();
}

void OrbitCamera::orbit(QPointF movement) {
    if (facesForwards_) {
        pan(movement);
        return;
    }
    constexpr float degreesPerHeight = 200;
    view_.azimuthDegrees -= degreesPerHeight * static_cast<float>(movement.x());
    view_.elevationDegrees =
        std::clamp(view_.elevationDegrees + degreesPerHeight * static_cast<float>(movement.y()), -10.0F, 88.0F);
    apply();
}

QVector3D OrbitCamera::across(QPointF movement) const {
    return orientation(view_.azimuthDegrees, view_.elevationDegrees) * QVector3D(movement) * 2 * radius() /
           view_.magnification;
}

QVector3D OrbitCamera::pointAt(QPointF fromCentre) const {
    return centre_ + view_.offset - across(fromCentre);
}

void OrbitCamera::pan(QPointF movement) {
    view_.offset += across(movement);
    apply();
}

void OrbitCamera::zoom(double factor) {
    view_.magnification =
        std::clamp(view_.magnification * static_cast<float>(factor), 0.2F, facesForwards_ ? 40.0F : 12.0F);
    apply();
}

void OrbitCamera::reset() {
    view_ = flat_ && !facesForwards_ ? View{.azimuthDegrees = 0, .elevationDegrees = 4} : home_;
    apply();
}

void OrbitCamera::apply() const {
    const float distance = radius() / std::tan(qDegreesToRadians(fieldOfViewDegrees / 2)) / view_.magnification;
    const QVector3D target = centre_ + view_.offset;
    const QVector3D eye =
        target - orientation(view_.azimuthDegrees, view_.elevationDegrees) * QVector3D(0, 0, distance);
    vtkCamera* camera = renderer_->GetActiveCamera();
    camera->SetViewAngle(fieldOfViewDegrees);
    camera->SetFocalPoint(target.x(), target.y(), target.z());
    camera->SetPosition(eye.x(), eye.y(), eye.z());
    camera->SetViewUp(0, 1, 0);
    camera->SetClippingRange(distance / 50, distance + 20 * radius());
}

} // namespace kinelens
