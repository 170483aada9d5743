#pragma once

#include <QPointF>
#include <QVector3D>

class vtkRenderer;

namespace kinelens {

/// Circles a subject with y always up, so that the floor never tips.
class OrbitCamera {
public:
    explicit OrbitCamera(vtkRenderer* renderer) : renderer_(renderer) {}

    /// Takes in a sphere. The angle and zoom that the user chose stay, so that clips can be compared. A
    /// flat subject is first seen from the front.
    void frame(QVector3D centre, float radius, bool flat);
    void orbit(QPointF movement);
    void pan(QPointF movement);
    void zoom(double factor);
    void reset();

private:
    struct View {
        float azimuthDegrees = 28;
        float elevationDegrees = 12;
        float magnification = 1;
        QVector3D offset;
    };

    void apply() const;

    vtkRenderer* renderer_;
    QVector3D centre_;
    float radius_ = 1;
    bool flat_ = false;
    View view_;
};

} // namespace kinelens
