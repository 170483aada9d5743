#include "core/pieces.h"

#include "core/base/random.h"

#include <QSet>

namespace kinelens {

QString pieceName(const QString& clipId, qint64 beginUs) {
    return u"%1@%2"_s.arg(clipId, QString::number(static_cast<double>(beginUs) / 1e6, 'f', 3));
}

Clip pieceOf(const Clip& whole, const Piece& piece, const QString& id, const QString& label) {
    Clip clip{.id = id.isEmpty() ? pieceName(whole.id, piece.beginUs) : id,
              .label = label,
              .attributes = whole.attributes,
              .piece = piece};
    for (StreamInfo stream : whole.streams) {
        const Cut cut{std::max<qint64>(0, stream.toStreamTime(piece.beginUs)),
                      std::min(stream.durationUs, stream.toStreamTime(piece.endUs)), piece.person.toInt()};
        stream.cut = cut;
        if (cut.beginUs < cut.endUs) clip.streams << stream;
    }
    return clip;
}

QList<Clip> labelledPieces(const Clip& whole, const QString& tier) {
    QList<Clip> pieces;
    QHash<qint64, int> starts;
    for (const Interval& interval : whole.intervals) {
        if (interval.isProposal || interval.isPoint() || interval.label.isEmpty() ||
            (!tier.isEmpty() && interval.tier != tier))
            continue;
        QString id = pieceName(whole.id, interval.beginUs);
        if (const int number = ++starts[qRound64(id.section(u'@', -1).toDouble() * 1000)]; number > 1)
            id += u"~%1"_s.arg(number);
        Clip& piece = pieces.emplaceBack(pieceOf(
            whole, {whole.id, interval.id, interval.beginUs, interval.endUs, interval.person}, id, interval.label));
        piece.note = interval.note;
        piece.fields = interval.fields;
    }
    return pieces;
}

QList<Clip> loosePieces(const Clip& whole, const QList<Clip>& labelled, int draw) {
    QList<Clip> pieces;
    Random random{static_cast<std::uint64_t>(whole.endUs()), static_cast<std::uint64_t>(draw)};
    for (const Clip& clip : labelled) {
        Piece piece = clip.piece.value_or(Piece());
        const auto length = static_cast<double>(piece.endUs - piece.beginUs);
        piece.beginUs = std::max<qint64>(0, piece.beginUs - qRound64(length * random.uniform(-0.05, 0.3)));
        piece.endUs += qRound64(length * random.uniform(-0.05, 0.3));
        pieces << pieceOf(whole, piece, clip.id + u"~loose%1"_s.arg(draw), clip.label);
    }
    return pieces;
}

QList<Clip> backgroundPieces(const Clip& whole, const QList<Clip>& labelled, int draw) {
    constexpr double mostOverlap = 0.3;
    constexpr int triesForEach = 20;
    std::vector<Piece> marked;
    for (const Clip& clip : labelled)
        marked.push_back(clip.piece.value_or(Piece()));
    QList<Clip> pieces;
    const qint64 endUs = whole.endUs();
    Random random{static_cast<std::uint64_t>(draw), static_cast<std::uint64_t>(endUs)};
    for (std::size_t tries = 0; tries < triesForEach * marked.size() && pieces.size() < labelled.size(); ++tries) {
        const Piece &near = marked[random.below(marked.size())], &like = marked[random.below(marked.size())];
        const double length = static_cast<double>(like.endUs - like.beginUs) * random.uniform(0.5, 1.5);
        const qint64 beginUs = qRound64(
            random.uniform(static_cast<double>(near.beginUs) - 2 * length, static_cast<double>(near.endUs) + length));
        const Piece piece{whole.id, {}, beginUs, beginUs + qRound64(length), near.person};
        const auto matches = [&](const Piece& one) {
            return one.person == piece.person && overlapOf(one, piece) > mostOverlap;
        };
        if (piece.beginUs < 0 || piece.endUs > endUs || std::ranges::any_of(marked, matches)) continue;
        pieces << pieceOf(whole, piece,
                          u"%1~background%2"_s.arg(pieceName(whole.id, beginUs),
                                                   QString::number(draw * labelled.size() + pieces.size())),
                          backgroundClass.id);
    }
    return pieces;
}

} // namespace kinelens
