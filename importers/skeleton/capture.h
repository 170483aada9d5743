#pragma once

#include "core/skeleton/recorded_skeletons.h"
#include "importers/importer.h"

namespace kinelens {

inline constexpr qsizetype mostPeople = 64;

/// What a reader found in a file. What the file does not say is left empty, to be given or judged.
struct Capture {
    Skeletons skeletons;
    std::vector<float> confidence;
    float leastConfidence = 0.01F;
    bool jointsAreNamed = true;          ///< Otherwise the layout only numbers them.
    const Layout* usualLayout = nullptr; ///< The one that the format mostly has with this many joints.
    bool zerosAreMissing = false;

    std::optional<double> framesPerSecond;
    std::vector<double> frameNumbers; ///< Where they do not count from 0 in ones.
    std::vector<double> seconds;      ///< Where the file times each frame.

    QString up;
    double metresPerUnit = 0;
    bool floorIsLevel = false; ///< As in motion capture. A depth camera is often tilted.
    QSize imageSize;
    std::optional<Projection> projection;
    QStringList notes;

    /// Makes room for the poses, all missing. Throws past the limits.
    void allocate(const Layout& layout, qsizetype frames, qsizetype people, int coordinates = 3);
    /// From a depth camera: in metres, with y up.
    static Capture ofDepthCamera(Skeletons skeletons, double framesPerSecond);
};

/// Settles the layout, the way up and the times.
Recording toRecording(Capture capture, const ReadOptions& options);

/// A recording that `read` makes a capture of, when it is asked for.
Member memberOf(const QString& name, std::function<Capture()> read);

/// For a format that has one recording in each file.
std::function<QList<Member>(const QString&, const ReadOptions&)> wholeFile(Capture (*read)(const QString& path));

/// Trackers write zeros for a joint that they did not see.
inline QVector3D seenOrMissing(QVector3D point) {
    return isPresent(point) && point != QVector3D() ? point : missingPoint;
}

} // namespace kinelens
