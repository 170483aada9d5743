#pragma once

#include "core/skeleton/recorded_skeletons.h"

namespace kinelens {

/// Something that a person has mended in a skeleton stream. It is applied as the stream is read, and the arrays stay
/// as they were. Each holds all that it needs, so that any frames can be read alone.
struct Correction {
    enum class Kind : quint8 { Swap, Join, Delete, Main, Move, Fill };

    Kind kind = Kind::Swap;
    qsizetype person = 0;
    qsizetype other = 0; ///< Who is swapped with the person, or joins them.
    RowRange frames;
    int joint = 0;
    /// As recorded. To move: the joint's place. To fill: the poses just before and after the frames.
    std::vector<QVector3D> points;

    QJsonObject toJson() const;
    static Correction fromJson(const QJsonObject& json);
    /// A stream's, in the order in which they were made.
    static std::vector<Correction> allOf(const QJsonObject& byId);

    /// Whether they concern one person in one frame, or both choose the main one.
    bool meets(const Correction& another) const;
    /// People and frames are counted as the user sees them.
    QString describe() const;
    /// To frames that start at `first`. One that names people or joints which are not there does nothing.
    void applyTo(RecordedSkeletons& recorded, qint64 first) const;
};

} // namespace kinelens
