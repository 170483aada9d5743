#include "widgets/state/thumbnails.h"

#include "actions/annotations/frame_clock.h"
#include "core/video/video_stream.h"

#include <QGuiApplication>
#include <QPainter>

namespace kinelens {

Thumbnails::Thumbnails(OpenProject& project, QSize room, int frames)
    : project_(project), frames_(frames), blank_(room * qGuiApp->devicePixelRatio()) {
    blank_.fill(Qt::transparent);
}

const StreamInfo* Thumbnails::streamOf(const Clip& clip) const {
    return frames_ == 1 ? clip.stream(videoKindName) : leadingStream(clip);
}

bool Thumbnails::areOfUse() const {
    return std::ranges::any_of(project_.catalog().clips(), [&](const Clip& clip) { return streamOf(clip) != nullptr; });
}

QPixmap Thumbnails::of(const Clip& clip, int frame) {
    if (const QList<QPixmap>* made = made_.object(clip.id)) return made->value(frame % frames_, blank_);
    if (streamOf(clip) == nullptr) return blank_;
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
        [info = *streamOf(project_.catalog().clip(id)), room = blank_.size(), count = frames_](const Project& project,
                                                                                               JobContext&) {
            const auto stream = project.openStream(info);
            if (count == 1) return QList{stream->thumbnail(room)};
            std::vector<qsizetype> frames(count);
            for (int index = 0; index < count; ++index)
                frames[index] = index * std::ssize(stream->frameTimes()) / count;
            return stream->glimpses(room, frames);
        },
        [this, id](const Result<QList<QImage>>& images) {
            // A recording that cannot be read says why when it is opened.
            auto* framed = new QList<QPixmap>;
            for (const QImage& image : images.value_or(QList<QImage>()))
                QPainter(&framed->emplaceBack(blank_)).drawImage(blank_.rect().center() - image.rect().center(), image);
            made_.insert(id, framed, frames_);
            wanted_.removeAll(id);
            busy_ = false;
            Q_EMIT arrived();
            makeNext();
        });
}

} // namespace kinelens
