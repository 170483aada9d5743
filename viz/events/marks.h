#pragma once

#include <QColor>
#include <QVector3D>

#include <vtkActor.h>
#include <vtkCellArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>

namespace kinelens {

/// Unlit dots and lines in their points' colours, drawn by one actor.
class Marks {
public:
    explicit Marks(vtkRenderer* renderer) {
        vtkNew<vtkPolyDataMapper> mapper;
        mapper->SetInputData(data_);
        actor_->SetMapper(mapper);
        actor_->GetProperty()->LightingOff();
        colours_->SetNumberOfComponents(3);
        data_->SetPoints(points_);
        data_->GetPointData()->SetScalars(colours_);
        renderer->AddActor(actor_);
    }

    void clear(double dotSize = 1) {
        actor_->GetProperty()->SetPointSize(static_cast<float>(dotSize));
        points_->Reset();
        colours_->Reset();
        data_->SetVerts(vtkNew<vtkCellArray>());
        data_->SetLines(vtkNew<vtkCellArray>());
        data_->DeleteCells();
        points_->Modified();
        colours_->Modified();
    }

    vtkIdType addPoint(QVector3D point, QRgb colour) {
        for (const int channel : {qRed(colour), qGreen(colour), qBlue(colour)})
            colours_->InsertNextValue(channel);
        return points_->InsertNextPoint(point.x(), point.y(), point.z());
    }

    void addDot(QVector3D point, QRgb colour) { data_->GetVerts()->InsertNextCell({addPoint(point, colour)}); }
    void addLine(vtkIdType from, vtkIdType to) { data_->GetLines()->InsertNextCell({from, to}); }

    /// The twelve edges between two opposite corners.
    void addBox(QVector3D low, QVector3D high, QRgb colour) {
        const vtkIdType first = points_->GetNumberOfPoints();
        for (int corner = 0; corner < 8; ++corner) {
            addPoint({(corner % 2 == 0 ? low : high).x(), (corner / 2 % 2 == 0 ? low : high).y(),
                      (corner < 4 ? low : high).z()},
                     colour);
            for (const int step : {1, 2, 4})
                if (corner / step % 2 == 1) addLine(first + corner - step, first + corner);
        }
    }

private:
    vtkNew<vtkActor> actor_;
    vtkNew<vtkPolyData> data_;
    vtkNew<vtkPoints> points_;
    vtkNew<vtkUnsignedCharArray> colours_;
};

} // namespace kinelens
