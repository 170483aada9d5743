#include "actions/explain/portions.h"

#include "core/skeleton/recorded_skeletons.h"

namespace kinelens {
namespace {

/// Each gets the mean of the weights that `placeOf(index)` sends to it.
QList<Portion> gathered(QList<Portion> portions, std::span<const float> weights,
                        const std::function<qsizetype(qsizetype)>& placeOf) {
    QList<float> counts(portions.size());
    for (qsizetype index = 0; index < std::ssize(weights); ++index)
        if (!std::isnan(weights[index])) {
            portions[placeOf(index)].weight += weights[index];
            ++counts[placeOf(index)];
        }
    for (qsizetype index = 0; index < portions.size(); ++index)
        portions[index].weight /= counts[index];
    portions.removeIf([](const Portion& portion) { return std::isnan(portion.weight); });
    return portions;
}

QList<Portion> tenths(const Explanation& explanation, const StreamInfo& stream, std::span<const std::int64_t> times) {
    constexpr qint64 count = 10;
    const qint64 beginUs = times.front(),
                 lengthUs = times.back() - beginUs + (times.back() - beginUs) / std::ssize(times) + 1;
    QList<Portion> portions;
    for (qint64 index = 0; index < count; ++index)
        portions << Portion{u"%1-%2%"_s.arg(10 * index).arg(10 * index + 10),
                            {.span = {stream.toClipTime(beginUs + (lengthUs * index + count - 1) / count),
                                      stream.toClipTime(beginUs + (lengthUs * (index + 1) + count - 1) / count)}}};
    return gathered(portions, std::span(explanation.frames).first(std::min(explanation.frames.size(), times.size())),
                    [&](qsizetype frame) { return count * (times[frame] - beginUs) / lengthUs; });
}

QList<Portion> cells(const Explanation& explanation) {
    constexpr qsizetype side = 4;
    const QRectF whole = explanation.partsArea;
    QList<Portion> portions;
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            portions << Portion{
                u"row %1, column %2"_s.arg(row + 1).arg(column + 1),
                {.area = {whole.topLeft() + QPointF(column * whole.width(), row * whole.height()) / side,
                          whole.size() / side}}};
    const qsizetype width = explanation.partsAsPicture.width(), height = explanation.partsAsPicture.height();
    return gathered(portions, explanation.parts, [&](qsizetype at) {
        return (2 * (at / width % height) + 1) * side / (2 * height) * side +
               (2 * (at % width) + 1) * side / (2 * width);
    });
}

} // namespace

QList<Portion> portionsOf(const Explanation& explanation, const StreamInfo& stream,
                          std::span<const std::int64_t> frameTimes, bool ofTime) {
    if (ofTime) return tenths(explanation, stream, frameTimes);
    if (!explanation.partsAsPicture.isEmpty()) return cells(explanation);
    if (explanation.kind != skeletonKindName) return {};
    QList<Portion> joints;
    for (const QString& name : layoutOf(stream.details).joints)
        joints << Portion{name, {.bodyPart = u'=' + name}};
    return gathered(joints, explanation.parts, [&](qsizetype at) { return at % joints.size(); });
}

} // namespace kinelens
