#pragma once

#include "core/base/array.h"

#include <QString>

namespace kinelens {

/// The weights that a backbone starts from, as torchvision or timm name them.
class PublishedWeights {
public:
    /// `asked` is the setting: empty for the backbone's usual weights, or "random". Throws UsageError.
    PublishedWeights(QString backbone, const QString& asked, bool withFc7);

    /// A name on Hugging Face, or a path. Empty for random weights.
    const QString& source() const { return source_; }
    /// Under the network's own names. Throws, naming the first that is missing.
    NamedArrays adopt(NamedArrays published) const;

private:
    QString backbone_;
    QString source_;
    bool withFc7_;
};

} // namespace kinelens
