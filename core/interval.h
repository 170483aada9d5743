#pragma once

#include "core/text.h"

#include <QJsonObject>

#include <optional>

namespace kinelens {

/// Who made a change.
enum class Origin : quint8 { File, Person, Model };

QString nameOf(Origin origin);
Origin originNamed(const QString& name);

/// Frames as a file numbers them, from the first to one past the last.
struct FrameSpan {
    qint64 begin = 0;
    qint64 end = 0;
    double numbersPerSecond = 0; ///< Above 0 they count time, as UTKinect's do. Otherwise they count frames from 0.

    bool operator==(const FrameSpan&) const = default;
};

inline constexpr auto usualTier = "labels"_L1;

/// A span of a clip, on its clock. One that ends where it begins is a point event.
struct Interval {
    QString tier;
    QString label; ///< A class's id, or empty.
    qint64 beginUs = 0;
    qint64 endUs = 0;
    QString id;
    QString person;
    QString text; ///< What it says, where that is no class, as in a transcript.
    QString note;
    QJsonObject fields;
    QString model;           ///< What proposed it, which it keeps once accepted.
    bool isProposal = false; ///< Until a person accepts it, it counts as nobody's label.
    std::optional<double> score;
    std::optional<FrameSpan> awaitedFrames; ///< It came in frames before its recording did, so its times are a guess.
    Origin origin = Origin::Person;         ///< Of its last change.

    bool isPoint() const { return beginUs == endUs; }
    bool operator==(const Interval&) const = default;

    /// All but its id and its origin.
    QJsonObject toJson() const;
    static Interval fromJson(const QJsonObject& json);
};

/// The time that two spans share, over the time that either covers.
double overlapOf(const auto& one, const auto& other) {
    const qint64 shared = std::min(one.endUs, other.endUs) - std::max(one.beginUs, other.beginUs);
    return shared <= 0 ? 0
                       : static_cast<double>(shared) / static_cast<double>(std::max(one.endUs, other.endUs) -
                                                                           std::min(one.beginUs, other.beginUs));
}

} // namespace kinelens
