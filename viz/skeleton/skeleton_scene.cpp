#include "viz/skeleton/skeleton_scene.h"

#include "viz/colours.h"
#include "viz/orbit_camera.h"
#include "viz/skeleton/skeleton_content.h"

#include <QtMath>

#include <vtkActor.h>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkGlyph3D.h>
#include <vtkNew.h>
#include <vtkPlaneSource.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkSphereSource.h>
#include <vtkTubeFilter.h>
#include <vtkUnsignedCharArray.h>

namespace kinelens {
namespace {

constexpr double floorSquareMetres = 0.5;

void paint(vtkActor* actor, const QColor& colour) {
    actor->GetProperty()->SetColor(colour.redF(), colour.greenF(), colour.blueF());
}

/// Joints beside short bones, such as those of a hand, are drawn smaller so that they stay apart.
float jointRadius(const Layout& layout, int joint) {
    const QString& name = layout.joints[joint];
    if (name == u"head") return 0.075F;
    const bool inHand = name.contains(u"thumb") || name.contains(u"finger") || name.contains(u"hand");
    return inHand ? 0.021F : 0.032F;
}

class SkeletonScene final : public Scene {
public:
    SkeletonScene() {
        vtkNew<vtkSphereSource> ball;
        ball->SetRadius(1);
        ball->SetThetaResolution(16);
        ball->SetPhiResolution(12);
        vtkNew<vtkGlyph3D> balls;
        balls->SetInputData(body_);
        balls->SetSourceConnection(ball->GetOutputPort());
        balls->SetColorModeToColorByScalar();
        balls->SetInputArrayToProcess(3, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "colour");
        add(joints_, balls);
        joints_->GetMapper()->ScalarVisibilityOn();

        vtkNew<vtkTubeFilter> tubes;
        tubes->SetInputData(body_);
        tubes->SetRadius(0.012);
        tubes->SetNumberOfSides(10);
        add(bones_, tubes);
        add(shadow_, tubes);
        shadow_->SetScale(1, 1e-4, 1);

        add(grid_, floor_);
        grid_->GetProperty()->SetRepresentationToWireframe();
        for (vtkActor* flat : {shadow_.Get(), grid_.Get()})
            flat->GetProperty()->LightingOff();
        update();
    }

    vtkRenderer* renderer() const override { return renderer_; }

    void setContent(std::shared_ptr<const SceneContent> content, bool reframe) override {
        content_ = std::dynamic_pointer_cast<const SkeletonContent>(content);
        if (content_ && reframe) {
            layFloor();
            camera_.frame(content_->centre, content_->radius);
        }
        update();
    }

    void setTime(qint64 streamUs) override {
        timeUs_ = streamUs;
        update();
    }

    void setExplanation(const Explanation& explanation) override {
        weights_ = explanation.parts;
        update();
    }

    void setColours(const QColor& background, const QColor& foreground) override {
        dark_ = background.lightness() < foreground.lightness();
        renderer_->SetBackground(background.redF(), background.greenF(), background.blueF());
        paint(bones_, mixed(background, foreground, dark_ ? 0.75 : 0.45));
        paint(shadow_, mixed(background, dark_ ? QColor(Qt::black) : foreground, dark_ ? 0.6 : 0.16));
        paint(grid_, mixed(background, foreground, 0.2));
        update();
    }

    void orbit(QPointF movement) override { camera_.orbit(movement); }
    void pan(QPointF movement) override { camera_.pan(movement); }
    void zoom(double factor) override { camera_.zoom(factor); }
    void resetView() override { camera_.reset(); }

private:
    void add(vtkActor* actor, vtkAlgorithm* source) {
        vtkNew<vtkPolyDataMapper> mapper;
        mapper->SetInputConnection(source->GetOutputPort());
        mapper->ScalarVisibilityOff();
        actor->SetMapper(mapper);
        // Mostly unshaded, so that a joint's colour can be matched against the legend.
        actor->GetProperty()->SetAmbient(0.55);
        actor->GetProperty()->SetDiffuse(0.45);
        renderer_->AddActor(actor);
    }

    void layFloor() {
        const int squares = 2 * std::min(50, qCeil(1.4 * content_->radius / floorSquareMetres));
        const double half = squares * floorSquareMetres / 2;
        floor_->SetOrigin(-half, 0, -half);
        floor_->SetPoint1(half, 0, -half);
        floor_->SetPoint2(-half, 0, half);
        floor_->SetResolution(squares, squares);
        grid_->SetPosition(content_->centre.x(), content_->floor, content_->centre.z());
        shadow_->SetPosition(0, content_->floor + 0.004, 0);
    }

    QColor colourOf(qsizetype person, qsizetype index, const ColourScale& scale) const {
        if (index >= std::ssize(weights_)) return seriesColour(person, dark_);
        return std::isnan(weights_[index]) ? QColor(Qt::gray) : scale.at(weights_[index]);
    }

    /// Missing joints are left out, with their bones.
    void update() {
        vtkNew<vtkPoints> points;
        vtkNew<vtkCellArray> lines;
        vtkNew<vtkFloatArray> radii;
        vtkNew<vtkUnsignedCharArray> colours;
        radii->SetName("radius");
        colours->SetName("colour");
        colours->SetNumberOfComponents(3);

        const ColourScale scale = attentionScale(weights_);
        const bool hasFrames = content_ && !content_->times.empty();
        for (qsizetype person = 0; hasFrames && person < content_->skeletons.people; ++person) {
            const Layout& layout = *content_->skeletons.layout;
            const auto pose = content_->skeletons.pose(frameAt(content_->times, timeUs_), person);
            std::vector<vtkIdType> ids(pose.size(), -1);
            for (int joint = 0; joint < layout.jointCount(); ++joint) {
                if (!isPresent(pose[joint])) continue;
                ids[joint] = points->InsertNextPoint(pose[joint].x(), pose[joint].y(), pose[joint].z());
                radii->InsertNextValue(jointRadius(layout, joint));
                const QColor colour = colourOf(person, person * layout.jointCount() + joint, scale);
                colours->InsertNextTuple3(colour.red(), colour.green(), colour.blue());
            }
            for (int joint = 0; joint < layout.jointCount(); ++joint)
                if (const int parent = layout.parents[joint];
                    parent >= 0 && ids[joint] >= 0 && ids[parent] >= 0 && pose[joint] != pose[parent])
                    lines->InsertNextCell({ids[parent], ids[joint]});
        }
        body_->Initialize();
        body_->SetPoints(points);
        body_->SetLines(lines);
        body_->GetPointData()->SetScalars(radii);
        body_->GetPointData()->AddArray(colours);
        grid_->SetVisibility(content_ ? 1 : 0);
    }

    vtkNew<vtkRenderer> renderer_;
    OrbitCamera camera_{renderer_};
    vtkNew<vtkPolyData> body_;
    vtkNew<vtkPlaneSource> floor_;
    vtkNew<vtkActor> joints_;
    vtkNew<vtkActor> bones_;
    vtkNew<vtkActor> shadow_;
    vtkNew<vtkActor> grid_;

    std::shared_ptr<const SkeletonContent> content_;
    std::vector<float> weights_;
    qint64 timeUs_ = 0;
    bool dark_ = false;
};

} // namespace

SceneKind skeletonSceneKind() {
    return {.name = skeletonKindName,
            .partName = u"Joint"_s,
            .load =
                [](const Stream& stream, TimeRange range) {
                    return std::make_shared<SkeletonContent>(dynamic_cast<const SkeletonStream&>(stream), range);
                },
            .makeScene = [] { return std::make_unique<SkeletonScene>(); }};
}

} // namespace kinelens
