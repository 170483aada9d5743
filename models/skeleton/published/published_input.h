#pragma once

#include "models/skeleton/published/checkpoint.h"
#include "models/skeleton/skeleton_sample.h"

namespace kinelens {

struct RecordedSkeletons;

/// How the code that trained a checkpoint prepares a clip for testing. It starts from the coordinates as recorded.
struct PublishedInput {
    enum class Space : quint8 { Raw, EachFrame, FirstFrame, FirstFrameTurned, Cube, Picture, KineticsPicture, Hand };
    enum class Time : quint8 { Padded, Repeated, Resized, Picked, Sampled };

    QString name;
    Space space;
    Time time;
    int frames;
    int people;
    int samplings = 1; ///< Their probabilities are averaged.

    QString describe() const;

    /// What is missing is zero. In a picture z is the joint's score.
    SkeletonSample prepare(const RecordedSkeletons& recorded, const Layout& layout) const;
    /// Where in a clip each input frame lies, for each sampling. Padding lies at -1e9.
    std::vector<std::vector<double>> positions(qsizetype available) const;
};

inline constexpr auto publishedKey = "published"_L1;

/// A run's input shape, which names one of those.
QJsonObject publishedShape(const Checkpoint& checkpoint, const Layout& layout);
const PublishedInput& publishedInputOf(const QJsonObject& inputShape);

} // namespace kinelens
