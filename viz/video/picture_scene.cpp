#include "viz/video/picture_scene.h"

#include "viz/colours.h"

#include <QPainter>

#include <vtkActor.h>
#include <vtkActor2D.h>
#include <vtkImageData.h>
#include <vtkImageMapper.h>
#include <vtkPlaneSource.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkTexture.h>

namespace kinelens {
namespace {

void copyInto(vtkImageData* target, const QImage& image) {
    target->SetDimensions(image.width(), image.height(), 1);
    target->AllocateScalars(VTK_UNSIGNED_CHAR, 4);
    const qsizetype rowBytes = qsizetype{4} * image.width();
    for (int y = 0; y < image.height(); ++y)
        std::memcpy(static_cast<uchar*>(target->GetScalarPointer()) + y * rowBytes, image.constScanLine(y), rowBytes);
    target->Modified();
}

class PictureScene final : public Scene {
public:
    explicit PictureScene(std::function<bool(const Explanation&)> explains) : explains_(std::move(explains)) {
        vtkNew<vtkPolyDataMapper> mapper;
        mapper->SetInputConnection(plane_->GetOutputPort());
        texture_->SetInputData(pixels_);
        texture_->SetColorModeToDirectScalars();
        texture_->RepeatOff();
        texture_->EdgeClampOn();
        actor_->SetMapper(mapper);
        actor_->SetTexture(texture_);
        actor_->GetProperty()->LightingOff();
        actor_->ForceOpaqueOn();
        renderer_->AddActor(actor_);

        vtkNew<vtkImageMapper> keyMapper;
        keyMapper->SetInputData(keyPixels_);
        keyMapper->SetColorWindow(255);
        keyMapper->SetColorLevel(127.5);
        key_->SetMapper(keyMapper);
        key_->SetPosition(4, 4);
        renderer_->AddViewProp(key_);
        camera_.faceForwards();
        redraw();
    }

    void addTo(vtkRenderWindow* window) override { window->AddRenderer(renderer_); }
    OrbitCamera& camera() override { return camera_; }

    void setContent(std::shared_ptr<const SceneContent> content, bool /*reframe*/) override {
        content_ = std::dynamic_pointer_cast<const PictureContent>(content);
        redraw();
    }

    void setTime(qint64 /*streamUs*/) override {} // each frame is loaded

    void setExplanation(const Explanation& explanation) override {
        explanation_ = explains_(explanation) ? explanation : Explanation();
        scale_ = attentionScale(explanation_.parts);
        redraw();
    }

    bool showsWeights() const override { return heat_ && !explanation_.partSpans.empty(); }

    void setOverlays(const Overlays& overlays) override {
        if (heat_ == overlays.heat && hidden_ == overlays.hidden) return;
        heat_ = overlays.heat;
        hidden_ = overlays.hidden;
        redraw();
    }

    void setColours(const QColor& background, const QColor& /*foreground*/) override {
        renderer_->SetBackground(background.redF(), background.greenF(), background.blueF());
    }

    void setSize(QSize size, double pixelRatio) override {
        longSide_ = pixelRatio * std::max(size.width(), size.height());
        camera_.setAspect(1.0 * size.width() / size.height());
    }

    /// In steps, so that a drag of the splitter does not load at every size.
    int detail() const override {
        return qRound(std::exp2(std::ceil(2 * std::log2(longSide_ * camera_.magnification())) / 2));
    }

    QPointF placeAt(QPointF fromCentre) const override {
        if (!content_) return {};
        const QVector3D point = camera_.pointAt(fromCentre);
        return {0.5 - 1.0 * point.x() * content_->picture.height() / content_->picture.width(), 0.5 - point.y()};
    }

private:
    void paintHeat(QImage& picture) const {
        const std::vector<TimeRange>& spans = explanation_.partSpans;
        const auto span = std::ranges::upper_bound(spans, content_->timeUs, {}, &TimeRange::end);
        if (span == spans.end() || content_->timeUs < span->begin) return;
        const QSize size = explanation_.partsAsPicture;
        const qsizetype count = qsizetype{size.width()} * size.height();
        QImage heat(size, QImage::Format_ARGB32);
        std::ranges::transform(std::span(explanation_.parts).subspan((span - spans.begin()) * count, count),
                               reinterpret_cast<QRgb*>(heat.bits()), [&](float weight) {
                                   QColor colour = scale_.at(weight);
                                   colour.setAlphaF(0.75F * std::clamp(weight, 0.0F, 1.0F));
                                   return colour.rgba();
                               });
        heat = heat.scaled(4 * size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        QPainter painter(&picture);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.setPen(QPen(QColor(128, 128, 128, 200), std::max(1, picture.width() / 400), Qt::DashLine));
        const auto lay = [&](QRectF shares, QRectF part) {
            if (shares.isEmpty()) return;
            const QRectF area = QTransform::fromScale(picture.width(), picture.height()).mapRect(shares);
            painter.drawImage(area, heat, part);
            painter.drawRect(area);
        };
        if (explanation_.partTiles.empty()) lay(explanation_.partsArea, heat.rect());
        // The closer tiles last, so that they lie over the wider ones.
        for (int tile = 3; !explanation_.partTiles.empty() && tile >= 0; --tile)
            lay(explanation_.partTiles[span - spans.begin()].at(tile),
                QRect(QPoint(tile % 2 * heat.width() / 2, tile / 2 * heat.height() / 2), heat.size() / 2));
    }

    void redraw() {
        actor_->SetVisibility(content_ ? 1 : 0);
        key_->SetVisibility(content_ && !content_->key.isNull() ? 1 : 0);
        if (!content_) return;
        QImage picture = content_->picture;
        if (showsWeights()) paintHeat(picture);
        for (const Hidden& hidden : std::as_const(hidden_.items))
            if (content_->canBeHidden && hidden.coversTime(content_->timeUs))
                QPainter(&picture).fillRect(
                    QTransform::fromScale(picture.width(), picture.height()).mapRect(hidden.inPicture()), Qt::darkGray);
        copyInto(pixels_, picture);
        if (!content_->key.isNull())
            copyInto(keyPixels_, content_->key.convertToFormat(QImage::Format_RGBA8888).flipped());
        // Close up, pixels show as they are.
        texture_->SetInterpolate(detail() < 6 * std::max(picture.width(), picture.height()) ? 1 : 0);

        // The camera looks along z, so x grows to the left.
        const double half = 0.5 * picture.width() / picture.height();
        plane_->SetOrigin(half, 0.5, 0);
        plane_->SetPoint1(-half, 0.5, 0);
        plane_->SetPoint2(half, -0.5, 0);
        camera_.frame({}, {half, 0.5}, true);
    }

    vtkNew<vtkRenderer> renderer_;
    OrbitCamera camera_{renderer_};
    vtkNew<vtkPlaneSource> plane_;
    vtkNew<vtkImageData> pixels_;
    vtkNew<vtkTexture> texture_;
    vtkNew<vtkActor> actor_;
    vtkNew<vtkImageData> keyPixels_;
    vtkNew<vtkActor2D> key_;

    std::function<bool(const Explanation&)> explains_;
    std::shared_ptr<const PictureContent> content_;
    Explanation explanation_;
    ColourScale scale_;
    Mask hidden_;
    bool heat_ = true;
    double longSide_ = 400;
};

} // namespace

std::unique_ptr<Scene> makePictureScene(std::function<bool(const Explanation&)> explains) {
    return std::make_unique<PictureScene>(std::move(explains));
}

TimeRange frameRangeAt(const Stream& stream, qint64 timeUs) {
    // Two streams' clocks round apart, and a frame that starts a moment late is still the one that was meant.
    constexpr qint64 roundingUs = 50;
    const qint64 start = stream.frameTimes()[frameAt(stream.frameTimes(), timeUs + roundingUs)];
    return {.begin = start, .end = start + 1};
}

QSize sizeToDraw(QSize shape, int detail, bool withLines) {
    constexpr int sharpEnough = 1500;
    const int side =
        std::min(detail > 0 ? detail : 512, std::max({shape.width(), shape.height(), withLines ? sharpEnough : 0}));
    return shape.scaled(side, side, Qt::KeepAspectRatio).expandedTo({1, 1});
}

} // namespace kinelens
