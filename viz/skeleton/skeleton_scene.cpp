#include "viz/skeleton/skeleton_scene.h"

#include "viz/colours.h"
#include "viz/orbit_camera.h"
#include "viz/skeleton/skeleton_overlays.h"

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
#include <vtkRenderWindow.h>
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

/// Coloured points with a radius each, and lines through them.
class Figure {
public:
    Figure() {
        radii_->SetName("radius");
        colours_->SetName("colour");
        colours_->SetNumberOfComponents(3);
    }

    vtkIdType addPoint(QVector3D point, float radius, const QColor& colour) {
        radii_->InsertNextValue(radius);
        colours_->InsertNextTuple3(colour.red(), colour.green(), colour.blue());
        return points_->InsertNextPoint(point.x(), point.y(), point.z());
    }

    void addLine(vtkIdType from, vtkIdType to) { lines_->InsertNextCell({from, to}); }

    void addStrokes(const std::vector<Stroke>& strokes) {
        for (const Stroke& stroke : strokes) {
            lines_->InsertNextCell(static_cast<int>(stroke.points.size()));
            for (std::size_t at = 0; at < stroke.points.size(); ++at)
                lines_->InsertCellPoint(addPoint(stroke.points[at], stroke.radii[at], stroke.colour));
        }
    }

    void fill(vtkPolyData* data) const {
        data->Initialize();
        data->SetPoints(points_);
        data->SetLines(lines_);
        data->GetPointData()->SetScalars(radii_);
        data->GetPointData()->AddArray(colours_);
    }

private:
    vtkNew<vtkPoints> points_;
    vtkNew<vtkCellArray> lines_;
    vtkNew<vtkFloatArray> radii_;
    vtkNew<vtkUnsignedCharArray> colours_;
};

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

        vtkNew<vtkTubeFilter> strokes;
        strokes->SetInputData(strokes_);
        strokes->SetVaryRadiusToVaryRadiusByAbsoluteScalar();
        strokes->SetNumberOfSides(6);
        add(overlay_, strokes);
        overlay_->GetMapper()->ScalarVisibilityOn();
        overlay_->GetMapper()->SetScalarModeToUsePointFieldData();
        overlay_->GetMapper()->SelectColorArray("colour");

        add(grid_, floor_);
        grid_->GetProperty()->SetRepresentationToWireframe();
        for (vtkActor* flat : {shadow_.Get(), grid_.Get()})
            flat->GetProperty()->LightingOff();
        update();
    }

    void addTo(vtkRenderWindow* window) override { window->AddRenderer(renderer_); }
    OrbitCamera& camera() override { return camera_; }

    void setContent(std::shared_ptr<const SceneContent> content, bool reframe) override {
        content_ = std::dynamic_pointer_cast<const SkeletonContent>(content);
        if (content_ && reframe) {
            layFloor();
            camera_.frame(content_->centre, content_->reach, content_->skeletons.coordinates == 2);
        }
        update();
    }

    void setTime(qint64 streamUs) override {
        timeUs_ = streamUs;
        update();
    }

    void setExplanation(const Explanation& explanation) override {
        weights_ = explanation.parts;
        graph_ = explanation.graph;
        update();
    }

    void setOverlays(const Overlays& overlays) override {
        overlays_ = overlays;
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

    void setSize(QSize size, double /*pixelRatio*/) override { camera_.setAspect(1.0 * size.width() / size.height()); }
    bool showsWeights() const override { return true; }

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
        const int squares =
            2 *
            std::min(50, qCeil(1.4 * std::max(content_->reach.width(), content_->reach.height()) / floorSquareMetres));
        const double half = squares * floorSquareMetres / 2;
        floor_->SetOrigin(-half, 0, -half);
        floor_->SetPoint1(half, 0, -half);
        floor_->SetPoint2(-half, 0, half);
        floor_->SetResolution(squares, squares);
        grid_->SetPosition(content_->centre.x(), content_->floor, content_->centre.z());
        shadow_->SetPosition(0, content_->floor + 0.004, 0);
    }

    QColor colourOf(qsizetype person, qsizetype index, const ColourScale& scale) const {
        if (std::ranges::contains(content_->skeletons.invented, index % content_->skeletons.joints()))
            return QColor::fromRgb(dark_ ? 0x555555 : 0xDDDDDD);
        if (index >= std::ssize(weights_)) return seriesColour(person, dark_);
        return std::isnan(weights_[index]) ? QColor(Qt::gray) : scale.at(weights_[index]);
    }

    bool isHidden(const QString& joint, qint64 timeUs) const {
        return std::ranges::any_of(overlays_.hidden.items, [&](const Hidden& hidden) {
            return hidden.coversTime(timeUs) && hidden.coversJoint(joint);
        });
    }

    /// Missing and hidden joints are left out, with their bones.
    void addPerson(Figure& figure, qsizetype frame, qsizetype person) const {
        const ColourScale scale = attentionScale(weights_);
        const Layout& layout = *content_->skeletons.layout;
        const Pose pose = content_->skeletons.pose(frame, person);
        std::vector<vtkIdType> ids(pose.size(), -1);
        for (int joint = 0; joint < layout.jointCount(); ++joint)
            if (isPresent(pose[joint]) && !isHidden(layout.joints[joint], content_->times[frame]))
                ids[joint] = figure.addPoint(pose[joint], content_->jointRadii[joint],
                                             colourOf(person, person * layout.jointCount() + joint, scale));
        for (const auto [from, to] : layout.lines())
            if (ids[from] >= 0 && ids[to] >= 0 && pose[from] != pose[to]) figure.addLine(ids[from], ids[to]);
    }

    void update() {
        Figure people;
        Figure overlays;
        if (content_ && !content_->times.empty()) {
            const qsizetype frame = frameAt(content_->times, timeUs_);
            for (qsizetype person = 0; person < content_->skeletons.people; ++person)
                addPerson(people, frame, person);
            if (overlays_.trails) overlays.addStrokes(trailsAt(*content_, frame, dark_));
            if (overlays_.graph) overlays.addStrokes(arrowsAt(*content_, frame, graph_, dark_));
        }
        people.fill(body_);
        overlays.fill(strokes_);
        // Straight arrows would lie inside the bones.
        bones_->SetVisibility(overlays_.graph && graph_.directedEdges ? 0 : 1);
        grid_->SetVisibility(content_ ? 1 : 0);
    }

    vtkNew<vtkRenderer> renderer_;
    OrbitCamera camera_{renderer_};
    vtkNew<vtkPolyData> body_;
    vtkNew<vtkPolyData> strokes_;
    vtkNew<vtkPlaneSource> floor_;
    vtkNew<vtkActor> joints_;
    vtkNew<vtkActor> bones_;
    vtkNew<vtkActor> shadow_;
    vtkNew<vtkActor> grid_;
    vtkNew<vtkActor> overlay_;

    std::shared_ptr<const SkeletonContent> content_;
    std::vector<float> weights_;
    Explanation::Graph graph_;
    Overlays overlays_;
    qint64 timeUs_ = 0;
    bool dark_ = false;
};

} // namespace

SceneKind skeletonSceneKind() {
    return {.name = skeletonKindName,
            .partName = u"Joint"_s,
            .overlays = {&Overlays::graph, &Overlays::trails},
            .request =
                [](const Stream&, qint64 timeUs, const SceneRequest&) {
                    // A little past each end, so that playback runs on while the next span loads.
                    constexpr qint64 spanUs = 120'000'000;
                    const qint64 begin = timeUs / spanUs * spanUs;
                    return SceneRequest{.range = {.begin = begin - spanUs / 20, .end = begin + spanUs + spanUs / 20}};
                },
            .load =
                [](const Stream& stream, const SceneRequest& request) {
                    return std::make_shared<SkeletonContent>(dynamic_cast<const SkeletonStream&>(stream),
                                                             request.range);
                },
            .makeScene = [] { return std::make_unique<SkeletonScene>(); }};
}

} // namespace kinelens
