#pragma once

#include "widgets/state/editor.h"

#include <QElapsedTimer>
#include <QLabel>

namespace kinelens {

/// How many clips are labelled, and how fast this sitting goes.
class ProgressLine : public QLabel {
public:
    explicit ProgressLine(Editor& editor);

private:
    void count(const Changes& changes);
    void showProgress();

    const OpenProject& project_;
    QSet<QString> worked_;
    qsizetype beforeClock_ = 0; ///< The first edit's clips, which took an unknown time.
    qint64 workingMs_ = 0;
    QElapsedTimer sinceEdit_;
};

} // namespace kinelens
