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

    explicit Thumbnails(OpenProject& project);

    /// Whether any clip would have one.
    bool areOfUse() const;
    /// A blank until it arrives.
    QPixmap of(const Clip& clip);

Q_SIGNALS:
    void arrived();

private:
    void makeNext();

    OpenProject& project_;
    QPixmap blank_;
    QCache<QString, QPixmap> made_{2000};
    QStringList wanted_;
    bool busy_ = false;
};

} // namespace kinelens
