#pragma once

#include "actions/findings/study.h"

#include <QImage>

namespace kinelens {

/// A run's report, as one page that needs no other file, no script and no network.
struct HtmlReport {
    struct Section {
        QString finding;
        Table table;
    };

    struct Loop {
        QString caption;
        QImage frames; ///< Side by side.
    };

    /// A mistake, and the nearest correct clips of both classes.
    struct Example {
        QString title;
        QList<Loop> loops;
    };

    QString title;
    QStringList summary;
    Evaluation evaluation;
    QList<Section> sections;
    QList<Example> examples;

    /// The slow half, for any thread.
    static HtmlReport gather(const Study& study);
    /// It draws charts, so it belongs to the window's thread.
    QByteArray toHtml() const;
};

} // namespace kinelens
