#pragma once

#include "widgets/state/open_project.h"

#include <QCache>
#include <QPixmap>

namespace kinelens {

/// Small pictures of the clips, made in the background as they are asked for, the latest wish first.
class Thumbnails : public QObject {
    Q_OBJECT

public:
    static constexpr QSize size{48, 36};

    /// With more than one frame, those are spread over each clip, and any kind of stream has them.
    explicit Thumbnails(OpenProject& project, QSize room = size, int frames = 1);

    /// Whether any clip would have one.
    bool areOfUse() const;
    /// A blank until it arrives. The frames repeat.
    QPixmap of(const Clip& clip, int frame = 0);

Q_SIGNALS:
    void arrived();

private:
    const StreamInfo* streamOf(const Clip& clip) const;
    void makeNext();

    OpenProject& project_;
    int frames_;
    QPixmap blank_;
    QCache<QString, QList<QPixmap>> made_{5000};
    QStringList wanted_;
    bool busy_ = false;
};

} // namespace kinelens
