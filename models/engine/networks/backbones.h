#pragma once

#include "models/engine/engine.h"
#include "models/engine/networks/picture_convolution.h"

namespace kinelens::engine {

/// A network that makes features of single pictures. Its convolutions are conv1, conv2 and so on, in the order of use.
class Backbone : public Layer {
public:
    /// `spec.architecture` names it: vgg16, zfnet or resnet18.
    static std::shared_ptr<Backbone> make(const NetworkSpec& spec, Initialiser& initialiser);

    /// [N, 3, side, side] to the last convolution's [N, C, rows, columns].
    virtual Tensor maps(Tensor x) = 0;
    /// Those to [N, featureCount()].
    virtual Tensor features(const Tensor& maps, const Pass& pass) const = 0;
    virtual std::int64_t featureCount() const = 0;

protected:
    using Convolution = std::shared_ptr<PictureConvolution>;

    explicit Backbone(Initialiser* initialiser) : initialiser_(initialiser) {}
    Convolution addConvolution(PictureConvolution::Shape shape) {
        return add<PictureConvolution>("conv" + std::to_string(++convolutions_), shape, initialiser_);
    }
    std::shared_ptr<Linear> addLinear(const std::string& name, std::int64_t inputs, std::int64_t outputs) {
        return add<Linear>(name, initialiser_ != nullptr ? initialiser_->he({outputs, inputs}, inputs)
                                                         : at::zeros({outputs, inputs}));
    }

private:
    Initialiser* initialiser_; ///< Only while it is built. Null where its weights are to be loaded.
    int convolutions_ = 0;
};

} // namespace kinelens::engine
