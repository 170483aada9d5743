#include "core/streams/explanation.h"

namespace kinelens {

Explanation meanOf(const QList<Explanation>& layers, const QString& title) {
    Explanation mean = layers.value(0);
    mean.title = title;
    for (qsizetype index = 1; index < layers.size(); ++index)
        for (const auto weights : {&Explanation::frames, &Explanation::parts})
            std::ranges::transform(
                mean.*weights, layers[index].*weights, (mean.*weights).begin(),
                [&](float earlier, float next) { return earlier + (next - earlier) / static_cast<float>(index + 1); });
    return mean;
}

} // namespace kinelens
