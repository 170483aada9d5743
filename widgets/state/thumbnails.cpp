#include "widgets/state/thumbnails.h"

#include "core/video/video_stream.h"

#include <QGuiApplication>
#include <QPainter>

namespace kinelens {

Thumbnails::Thumbnails(OpenProject& project) : project_(project), blank_(size * qGuiApp->devicePixelRatio()) {
    blank_.fill(Qt::transparent);
}

bool Thumbnails::areOfUse() const {
    return std::ranges::any_of(project_.catalog().clips(),
                               [](const Clip& clip) { return clip.stream(videoKindName) != nullptr; });
}

QPixmap Thumbnails::of(const Clip& clip) {
    if (const QPixmap* made = made_.object(clip.id)) return *made;
    if (clip.stream(videoKindName) == nullptr) return blank_;
    constexpr qsizetype mostWanted = 100; // older wishes have been scrolled past
    wanted_.removeAll(clip.id);
    wanted_ << clip.id;
    if (wanted_.size() > mostWanted) wanted_.removeFirst();
    makeNext();
    return blank_;
}

void Thumbnails::makeNext() {
    if (wanted_.isEmpty() || std::exchange(busy_, true)) return;
    const QString id = wanted_.last();
    project_.start(
        Lane::Thumbnails, {}, this,
        [stream = *project_.catalog().clip(id).stream(videoKindName), room = blank_.size()](
            const Project& project, JobContext&) { return project.openStream(stream)->thumbnail(room); },
        [this, id](const Result<QImage>& result) {
            // A video that cannot be read says why when it is opened.
            const QImage image = result.value_or(QImage());
            QPixmap framed = blank_;
            QPainter(&framed).drawImage(framed.rect().center() - image.rect().center(), image);
            made_.insert(id, new QPixmap(framed));
            wanted_.removeAll(id);
            busy_ = false;
            Q_EMIT arrived();
            makeNext();
        });
}

} // namespace kinelens
