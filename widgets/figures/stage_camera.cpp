#include "widgets/figures/stage_camera.h"

#include "core/files.h"
#include "core/video/codecs.h"
#include "core/video/frame_files.h"
#include "widgets/figures/chart_file.h"
#include "widgets/panels/stream_view.h"

#include <QBuffer>

namespace kinelens {
namespace {

constexpr int rate = 30;

} // namespace

StageCamera::StageCamera(QWidget& stage, OpenProject& project, CurrentClip& current, const Commands& commands)
    : QObject(&stage), stage_(stage), project_(project), current_(current) {
    commands.add(u"File"_s, u"Save the view as a picture…"_s, {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, this, [this] {
        askToSave(&stage_, u"view"_s, u"PNG (*.png)"_s,
                  [picture = stage_.grab().toImage()](const QString& path) { writeImage(path, picture); });
    });
    commands.add(u"File"_s, u"Save the view as a film…"_s, {}, this, [this] {
        askToSave(&stage_, u"view"_s, u"MP4 (*.mp4)"_s, [this](const QString& path) { film(path); });
    });
    ticks_.setInterval(5);
    connect(&ticks_, &QTimer::timeout, this, &StageCamera::takeFrame);
}

void StageCamera::film(const QString& path) {
    constexpr qint64 longestUs = 20'000'000;
    if (!current_.isOpen()) refuse(u"There is no clip in view to film."_s);
    Playhead& playhead = current_.playhead();
    const auto spanUs = static_cast<qint64>(longestUs * playhead.speed());
    const qint64 beginUs = playhead.durationUs() > spanUs ? playhead.timeUs() : 0,
                 endUs = std::min(playhead.durationUs(), beginUs + spanUs);
    times_.clear();
    frames_.clear();
    for (qint64 timeUs = beginUs; timeUs < endUs;
         timeUs += std::max<qint64>(1, qRound64(1e6 * playhead.speed() / rate + 0.5)))
        times_ << timeUs;
    if (times_.isEmpty()) refuse(u"The clip has no length to film."_s);
    path_ = path;
    clip_ = current_.id();
    playhead.setPlaying(false);
    playhead.seek(times_.first());
    ticks_.start();
}

void StageCamera::takeFrame() {
    if (current_.id() != clip_ || current_.playhead().isPlaying()) {
        ticks_.stop();
        Q_EMIT project_.failed(u"The film was given up, since the view moved on."_s);
        return;
    }
    if (std::ranges::any_of(stage_.findChildren<StreamView*>(), &StreamView::isBehind)) return;
    QBuffer frame;
    stage_.grab().save(&frame, "JPEG", 95);
    frames_ << frame.data();
    if (frames_.size() < times_.size()) {
        current_.playhead().seek(times_[frames_.size()]);
        return;
    }
    ticks_.stop();
    project_.jobs().start(
        Lane::Import, u"Save "_s + QFileInfo(path_).fileName(), this,
        [path = path_, frames = std::exchange(frames_, {})](JobContext& job) {
            const QSize size = QImage::fromData(frames.first()).size();
            writeFile(path, loadCodecs().encode(frames.size(), rate, [&](qsizetype index) {
                job.stopIfCancelled();
                return QImage::fromData(frames[index])
                    .copy(0, 0, size.width() / 2 * 2, size.height() / 2 * 2)
                    .convertToFormat(QImage::Format_RGB32);
            }));
        },
        [this](const Result<void>& done) {
            if (!done && !done.error().cancelled) Q_EMIT project_.failed(done.error().message);
        });
}

} // namespace kinelens
