#pragma once

#include "core/streams/stream.h"

#include <QRect>

namespace kinelens {

struct WriteOptions {
    std::optional<qsizetype> frame; ///< One alone, from 0. A picture shows the middle one unless told.
    bool doubtfulAsMissing = false; ///< For a format with no place for confidences. Otherwise values are as stored.
    bool upright = false;           ///< As the window shows it: events turned, and a video's pixels square.

    // For events.
    std::optional<QRect> crop;
    QJsonObject filters;                     ///< See NoiseSettings.
    std::function<void(qint64 more)> onRows; ///< It may throw, to cancel.
};

/// Writes one stream as one file.
struct Exporter {
    QString name; ///< The file's suffix.
    std::function<void(const Stream&, const WriteOptions&, const QString& path)> write;
};

/// Those for one kind of stream.
Registry<Exporter>& exporters(const QString& kind);

/// The format in which a data set holds that kind.
QString usualSuffixOf(const QString& kind);

/// Throws UsageError if the stream has no such frame.
qsizetype checkedFrame(const Stream& stream, qsizetype frame);

} // namespace kinelens
