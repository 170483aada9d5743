#pragma once

#include <QPointF>
#include <QSizeF>
#include <QVector3D>

class vtkRenderer;

namespace kinelens {

/// Circles a subject with y always up, so that the floor never tips.
class OrbitCamera {
public:
    explicit OrbitCamera(vtkRenderer* renderer) : renderer_(renderer) {}

    /// Takes in what lies within `reach` of the centre, across and up. The angle and zoom that the user chose stay, so
    /// that clips can be compared. A flat subject is first seen from the front.
    void frame(QVector3D centre, QSizeF reach, bool flat);
    /// The angles that it starts at, and that reset() goes back to.
    void setHome(float azimuthDegrees, float elevationDegrees);
    /// For a picture: it is always seen square on, and a drag pans.
    void faceForwards();
    float magnification() const { return view_.magnification; }
    void setAspect(double aspect);
    /// Movements are shares of the view's height.
    void orbit(QPointF movement);
    void pan(QPointF movement);
    /// What lies that far from the view's centre, at the subject's distance.
    QVector3D pointAt(QPointF fromCentre) const;
    void zoom(double factor);
    void reset();

private:
    struct View {
        float azimuthDegrees = 28;
        float elevationDegrees = 12;
        float magnification = 1;
        QVector3D offset;
    };

    /// Half of the height that the view covers at the subject.
    float radius() const { return static_cast<float>(std::max(reach_.height(), reach_.width() / aspect_)); }
    /// How far a movement in the view reaches at the subject.
    QVector3D across(QPointF movement) const;
    void apply() const;

    vtkRenderer* renderer_;
    QVector3D centre_;
    QSizeF reach_{1, 1};
    double aspect_ = 1;
    bool flat_ = false;
    bool facesForwards_ = false;
    View home_;
    View view_;
};

} // namespace kinelens
