#include "viz/offscreen_view.h"

#include <QGuiApplication>
#include <QPalette>

#include <vtkNew.h>
#include <vtkRenderWindow.h>
#include <vtkUnsignedCharArray.h>

namespace kinelens {

struct OffscreenView::Window {
    vtkNew<vtkRenderWindow> vtk;
};

OffscreenView::OffscreenView(const SceneKind& kind, std::shared_ptr<const Stream> stream, SceneRequest wanted,
                             const Explanation& explanation, QSize size)
    : kind_(kind), stream_(std::move(stream)), wanted_(std::move(wanted)), size_(size), scene_(kind.makeScene()) {
    vtkObject::GlobalWarningDisplayOff(); // it tries one way after another, and warns of each
    window_ = std::make_unique<Window>();
    vtkRenderWindow* window = window_->vtk;
    window->SetShowWindow(false);
    window->SetUseOffScreenBuffers(true);
    if (window->SupportsOpenGL() == 0)
        fail(
            u"There is no OpenGL to draw with. Without a display that needs Mesa's EGL, which Debian calls libegl-mesa0."_s);
    window->SetMultiSamples(0);
    window->SetSize(2 * size.width(), 2 * size.height()); // and halved again, which smooths the edges
    scene_->addTo(window);
    scene_->setColours(QGuiApplication::palette().color(QPalette::Base),
                       QGuiApplication::palette().color(QPalette::Text));
    scene_->setSize(size, 2);
    scene_->setOverlays(wanted_.overlays);
    scene_->setExplanation(explanation);
    wanted_.input = explanation.input;
    wanted_.detail = scene_->detail();
}

OffscreenView::~OffscreenView() = default;

QImage OffscreenView::at(qint64 streamUs, qint64 companionUs, const JobContext& job) {
    wanted_.companionUs = companionUs;
    if (const SceneRequest request = kind_.request(*stream_, streamUs, wanted_); loaded_ != request) {
        std::shared_ptr<const SceneContent> content = kind_.load(*stream_, request);
        for (; content->unfinished; content = kind_.load(*stream_, request))
            kind_.finish(*stream_, request, job);
        scene_->setContent(content, !std::exchange(loaded_, request));
    }
    scene_->setTime(streamUs);
    window_->vtk->Render();
    const QSize drawn = 2 * size_;
    vtkNew<vtkUnsignedCharArray> pixels;
    window_->vtk->GetRGBACharPixelData(0, 0, drawn.width() - 1, drawn.height() - 1, 1, pixels);
    return QImage(pixels->GetPointer(0), drawn.width(), drawn.height(), QImage::Format_RGBX8888)
        .flipped()
        .convertToFormat(QImage::Format_RGB32)
        .scaled(size_, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

} // namespace kinelens
