#pragma once

#include "core/catalog.h"

namespace kinelens {

/// The class of spans on which nothing is marked. Runs on intervals have it, and projects do not.
inline const ActionClass backgroundClass{.id = u"background"_s, .name = u"(background)"_s};

/// "take@12.500", after its start.
QString pieceName(const QString& clipId, qint64 beginUs);

/// It has the clip's attributes, and those of its streams that reach into the span.
Clip pieceOf(const Clip& whole, const Piece& piece, const QString& id = {}, const QString& label = {});

/// A piece for each of people's intervals that has a class and a length. With no tier, on any.
QList<Clip> labelledPieces(const Clip& whole, const QString& tier = {});

/// Each of those again, with its ends moved a little, and mostly outwards.
QList<Clip> loosePieces(const Clip& whole, const QList<Clip>& labelled, int draw);

/// As many spans again, about as long as those, that match none of them. They teach a model where an action is not. All
/// lie near what is marked, since the rest of a long take may be waiting for its turn.
QList<Clip> backgroundPieces(const Clip& whole, const QList<Clip>& labelled, int draw = 0);

} // namespace kinelens
