#include "viz/events/event_scene.h"

#include "viz/colours.h"
#include "viz/events/marks.h"
#include "viz/events/picture_column.h"

#include <vtkActor2D.h>
#include <vtkBillboardTextActor3D.h>
#include <vtkImageData.h>
#include <vtkImageMapper.h>
#include <vtkRenderWindow.h>
#include <vtkTextActor.h>
#include <vtkTextProperty.h>

namespace kinelens {
namespace {

// Software OpenGL draws about 2,000 of either in a millisecond.
constexpr std::size_t mostCloudDots = 24'000;
constexpr std::size_t mostSlabDots = 12'000;
constexpr qsizetype mostEdges = 30'000;

/// The picture's long side is 1, and time is this long.
constexpr float depth = 1.5F;

/// Calls `visit` with at most about `most` of the events, spread over all of them.
template <typename Visit>
void forSome(std::span<const Event> events, std::size_t most, const Visit& visit) {
    const std::size_t stride = events.size() / most + 1;
    Random random{0};
    for (std::size_t first = 0; first < events.size(); first += stride)
        visit(events[first + random.below(std::min(stride, events.size() - first))]);
}

QString timeText(qint64 timeUs, qint64 spanUs) {
    const auto time = static_cast<double>(timeUs);
    return spanUs < 1'000'000 && timeUs < 1'000'000 ? u"%1 ms"_s.arg(time / 1e3, 0, 'f', spanUs < 20'000 ? 1 : 0)
                                                    : u"%1 s"_s.arg(time / 1e6, 0, 'f', spanUs < 1'000'000 ? 3 : 1);
}

void write(vtkTextProperty* style, const QColor& colour, double pixelRatio) {
    style->SetColor(colour.redF(), colour.greenF(), colour.blueF());
    style->SetFontSize(qRound(11 * pixelRatio));
}

class EventScene final : public Scene {
public:
    EventScene() {
        vtkNew<vtkImageMapper> mapper;
        mapper->SetInputData(pictures_);
        mapper->SetColorWindow(255);
        mapper->SetColorLevel(127.5);
        picturesActor_->SetMapper(mapper);
        pictureRenderer_->AddViewProp(picturesActor_);
        for (const auto& label : labels_) {
            label->GetTextProperty()->SetJustificationToCentered();
            label->GetTextProperty()->SetVerticalJustificationToTop();
            front_->AddViewProp(label);
        }
        for (const auto& key : keys_)
            renderer_->AddViewProp(key);
        front_->SetLayer(1);
        front_->SetActiveCamera(renderer_->GetActiveCamera());
        camera_.setHome(50, 14);
        redraw();
    }

    void addTo(vtkRenderWindow* window) override {
        window->AddRenderer(renderer_);
        window->SetNumberOfLayers(2);
        window->AddRenderer(front_);
        window->AddRenderer(pictureRenderer_);
    }

    OrbitCamera& camera() override { return camera_; }

    void setContent(std::shared_ptr<const SceneContent> content, bool /*reframe*/) override {
        content_ = std::dynamic_pointer_cast<const EventContent>(content);
        redraw();
    }

    void setTime(qint64 streamUs) override {
        if (content_ && streamUs / content_->frameUs == timeUs_ / content_->frameUs) return;
        timeUs_ = streamUs;
        drawSlab();
    }

    void setExplanation(const Explanation& explanation) override {
        explanation_ = explanation;
        redraw();
    }

    bool showsWeights() const override { return !explanation_.partsAsPicture.isEmpty() || weighsNodes(); }

    void setOverlays(const Overlays& /*overlays*/) override {} // they change what is loaded

    void setColours(const QColor& background, const QColor& foreground) override {
        const bool dark = background.lightness() < foreground.lightness();
        colours_ = {.background = background, .off = seriesColour(0, dark), .on = seriesColour(1, dark)};
        foreground_ = foreground;
        for (vtkRenderer* renderer : {renderer_.Get(), pictureRenderer_.Get()})
            renderer->SetBackground(background.redF(), background.greenF(), background.blueF());
        redraw();
    }

    void setSize(QSize size, double pixelRatio) override {
        size_ = size;
        pixelRatio_ = pixelRatio;
        redraw();
    }

private:
    bool weighsNodes() const {
        return content_ && content_->graph && content_->graphIsTheRuns &&
               explanation_.parts.size() == content_->graph->nodes.size();
    }

    PictureColumn column() const { return {*content_, explanation_, colours_, foreground_}; }
    QRgb faint(const QColor& colour, double strength) const {
        return mixed(colours_.background, colour, strength).rgb();
    }

    /// Half of the picture's width and height.
    QVector3D corner() const {
        const QSizeF size = content_->graph ? QSizeF(1, 1) : QSizeF(content_->sensor).scaled(1, 1, Qt::KeepAspectRatio);
        return QVector3D(QPointF(size.width(), size.height()) / 2);
    }

    float depthOf(qint64 timeUs) const {
        const TimeRange range = content_->graph ? content_->graphRange : content_->range;
        const double share = static_cast<double>(timeUs - range.begin) /
                             static_cast<double>(std::max<qint64>(1, range.end - range.begin));
        return depth * (static_cast<float>(std::clamp(share, 0.0, 1.0)) - 0.5F);
    }

    // The camera looks along z, so x grows to the left.
    QVector3D placeOf(const Event& event) const {
        const auto side = static_cast<float>(std::max(content_->sensor.width(), content_->sensor.height()));
        return {(static_cast<float>(content_->sensor.width() - 1) / 2 - static_cast<float>(event.x)) / side,
                (static_cast<float>(content_->sensor.height() - 1) / 2 - static_cast<float>(event.y)) / side,
                depthOf(event.t)};
    }

    static QVector3D placeOf(QVector3D node) {
        return (node / cubeSide - QVector3D(0.5, 0.5, 0.5)) * QVector3D(-1, -1, depth);
    }

    void addEvents(Marks& marks, TimeRange range, std::size_t most, double strength) const {
        const std::array colours{faint(colours_.off, strength), faint(colours_.on, strength)};
        const std::span kept = within(content_->kept, range), removed = within(content_->removed, range);
        const auto shareOf = [&](std::size_t count) { return most * count / (kept.size() + removed.size() + 1) + 1; };
        forSome(kept, shareOf(kept.size()),
                [&](const Event& event) { marks.addDot(placeOf(event), colours.at(event.on)); });
        forSome(removed, shareOf(removed.size()), [&, grey = faint(foreground_, 0.55 * strength)](const Event& event) {
            marks.addDot(placeOf(event), grey);
        });
    }

    void addGraph(const EventGraph& graph) {
        const ColourScale scale = attentionScale(explanation_.parts);
        const bool weighs = weighsNodes();
        const double dotSize = std::clamp(0.14 * size_.height() / std::sqrt(graph.nodes.size() + 1.0), 2.5, 8.0);
        nodes_.clear(dotSize * pixelRatio_);
        for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
            QColor colour = mixed(colours_.background, foreground_, 0.7);
            if (!content_->nodeIsOn.empty()) colour = content_->nodeIsOn[node] ? colours_.on : colours_.off;
            if (weighs) colour = scale.at(explanation_.parts[node]);
            nodes_.addDot(placeOf(graph.nodes[node]), colour.rgb());
            edges_.addPoint(placeOf(graph.nodes[node]), faint(mixed(colour, foreground_, 0.5), 0.55));
        }
        const qsizetype stride = graph.pairs() / mostEdges + 1;
        for (qsizetype node = 0, edge = 0; node < std::ssize(graph.nodes); ++node)
            for (const int neighbour : graph.neighboursOf(node))
                if (neighbour > node && edge++ % stride == 0) edges_.addLine(node, neighbour);
    }

    void writeLabels() {
        const TimeRange range = content_->graph ? content_->graphRange : content_->range;
        const QVector3D half = corner();
        const std::array<std::pair<QString, QVector3D>, 4> labels{
            {{timeText(range.begin, range.end - range.begin), {-half.x() - 0.04F, -half.y() - 0.03F, -depth / 2}},
             {timeText(range.end, range.end - range.begin), {-half.x() - 0.04F, -half.y() - 0.03F, depth / 2}},
             {u"x"_s, {0, -half.y() - 0.03F, -depth / 2 - 0.04F}},
             {u"y"_s, {half.x() + 0.04F, 0.05F, -depth / 2 - 0.06F}}}};
        for (std::size_t index = 0; index < labels.size(); ++index) {
            const auto& [text, place] = labels.at(index);
            labels_.at(index)->SetInput(qUtf8Printable(text));
            labels_.at(index)->SetPosition(place.x(), place.y(), place.z());
            write(labels_.at(index)->GetTextProperty(), faint(foreground_, 0.7), pixelRatio_);
        }
        const std::array<std::pair<const char*, QColor>, 3> keys{
            {{"ON", colours_.on},
             {"OFF", colours_.off},
             {content_->isFiltered && !content_->graph ? "dropped" : " ", faint(foreground_, 0.55)}}};
        for (std::size_t index = 0; index < keys.size(); ++index) {
            keys_.at(index)->SetInput(keys.at(index).first);
            keys_.at(index)->SetPosition((6 + 29.0 * static_cast<double>(index)) * pixelRatio_,
                                         (size_.height() - 17) * pixelRatio_);
            write(keys_.at(index)->GetTextProperty(), keys.at(index).second, pixelRatio_);
            keys_.at(index)->GetTextProperty()->BoldOn();
        }
    }

    void redraw() {
        cloud_.clear((size_.height() > 400 ? 2 : 1) * pixelRatio_);
        edges_.clear();
        nodes_.clear();
        for (const auto& label : labels_)
            label->SetVisibility(content_ ? 1 : 0);
        for (const auto& key : keys_)
            key->SetVisibility(content_ ? 1 : 0);
        picturesActor_->SetVisibility(content_ ? 1 : 0);
        if (content_) {
            picturesWidth_ = std::max(1, column().widthWithin(size_));
            const double split = 1 - 1.0 * picturesWidth_ / size_.width();
            renderer_->SetViewport(0, 0, split, 1);
            front_->SetViewport(0, 0, split, 1);
            pictureRenderer_->SetViewport(split, 0, 1, 1);
            camera_.setAspect(split * size_.width() / size_.height());
            camera_.frame({0, -0.06F, 0}, {1.06, corner().y() + 0.44}, false);
            if (content_->graph)
                addGraph(*content_->graph);
            else
                addEvents(cloud_, content_->range, mostCloudDots, 0.45);
            edges_.addBox(-corner() - QVector3D(0, 0, depth / 2), corner() + QVector3D(0, 0, depth / 2),
                          faint(foreground_, 0.25));
            writeLabels();
        }
        drawSlab();
    }

    void drawSlab() {
        slab_.clear((size_.height() > 400 ? 3 : 2) * pixelRatio_);
        if (!content_) return;
        const TimeRange slab = content_->slabAt(timeUs_);
        if (!content_->graph)
            addEvents(slab_, {std::max(slab.begin, content_->range.begin), std::max(slab.end, content_->range.begin)},
                      mostSlabDots, 1);
        slab_.addBox(-corner() + QVector3D(0, 0, depthOf(slab.begin)), corner() + QVector3D(0, 0, depthOf(slab.end)),
                     faint(foreground_, 0.75));

        const QImage image = column().paint(timeUs_, {picturesWidth_, size_.height()}, pixelRatio_).flipped();
        pictures_->SetDimensions(image.width(), image.height(), 1);
        pictures_->AllocateScalars(VTK_UNSIGNED_CHAR, 4);
        std::memcpy(pictures_->GetScalarPointer(), image.constBits(), image.sizeInBytes());
        pictures_->Modified();
    }

    vtkNew<vtkRenderer> renderer_;
    vtkNew<vtkRenderer> front_; ///< What the cloud and the edges must not hide.
    vtkNew<vtkRenderer> pictureRenderer_;
    OrbitCamera camera_{renderer_};
    Marks edges_{renderer_};
    Marks cloud_{renderer_};
    Marks slab_{front_};
    Marks nodes_{front_};
    std::array<vtkNew<vtkBillboardTextActor3D>, 4> labels_;
    std::array<vtkNew<vtkTextActor>, 3> keys_;
    vtkNew<vtkImageData> pictures_;
    vtkNew<vtkActor2D> picturesActor_;

    std::shared_ptr<const EventContent> content_;
    Explanation explanation_;
    PolarityColours colours_;
    QColor foreground_ = Qt::black;
    QSize size_{400, 300};
    double pixelRatio_ = 1;
    int picturesWidth_ = 1;
    qint64 timeUs_ = 0;
};

} // namespace

SceneKind eventSceneKind() {
    return {.name = eventsKindName,
            .partName = u"Event"_s,
            .overlays = {&Overlays::graph, &Overlays::filters},
            .sliders = eventSliders(),
            .request =
                [](const Stream& stream, qint64 timeUs, SceneRequest wanted) {
                    return EventContent::requestAt(dynamic_cast<const EventStream&>(stream), timeUs, std::move(wanted));
                },
            .load =
                [](const Stream& stream, const SceneRequest& request) {
                    return std::make_shared<EventContent>(dynamic_cast<const EventStream&>(stream), request);
                },
            .makeScene = [] { return std::make_unique<EventScene>(); }};
}

} // namespace kinelens
