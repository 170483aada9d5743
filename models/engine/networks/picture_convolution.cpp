#include "models/engine/networks/picture_convolution.h"

namespace kinelens::engine {
namespace {

/// oneDNN's fused operations have no C++ functions of their own.
Tensor callOneDnn(const char* name, const char* overload, torch::jit::Stack arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(arguments);
    return arguments.front().toTensor();
}

c10::IValue both(std::int64_t value) {
    return std::vector{value, value};
}

Tensor firstWeight(PictureConvolution::Shape shape, Initialiser* initialiser) {
    const std::array sizes{shape.outputs, shape.inputs, shape.kernel, shape.kernel};
    return initialiser != nullptr ? initialiser->he(sizes, shape.inputs * shape.kernel * shape.kernel)
                                  : at::zeros(sizes);
}

} // namespace

PictureConvolution::PictureConvolution(Shape shape, Initialiser* initialiser)
    : Affine(firstWeight(shape, initialiser), shape.outputs), shape_(shape),
      scale_(register_buffer("scale", at::ones({shape.outputs}))) {}

Tensor PictureConvolution::plain(const Tensor& x, const Tensor& skip) const {
    Tensor y = at::conv2d(x, scaledWeight().to(x.dtype()), bias.to(x.dtype()), shape_.stride, shape_.kernel / 2);
    if (skip.defined()) y = y.add_(skip);
    return shape_.relu ? y.relu_() : y;
}

void PictureConvolution::pack(const Tensor& x) {
    if (packedVersion_ == weight._version() && packedBias_.dtype() == x.dtype()) return;
    packedWeight_ = callOneDnn("mkldnn::_reorder_convolution_weight", "",
                               {scaledWeight().to(x.dtype()).contiguous(at::MemoryFormat::ChannelsLast),
                                both(shape_.kernel / 2), both(shape_.stride), both(1), 1, x.sizes().vec()});
    packedBias_ = bias.to(x.dtype());
    packedVersion_ = weight._version();
}

Tensor PictureConvolution::forward(const Tensor& x, const Tensor& skip) {
    if (at::GradMode::is_enabled()) packedVersion_ = -1; // an optimiser's step follows
    if (at::GradMode::is_enabled() || !x.is_cpu() || !at::hasMKLDNN() || x.scalar_type() == at::kDouble)
        return plain(x, skip);
    pack(x);
    const c10::IValue padding = both(shape_.kernel / 2), stride = both(shape_.stride), none;
    const c10::List<std::optional<at::Scalar>> noScalars;
    if (!skip.defined())
        return callOneDnn("mkldnn::_convolution_pointwise", "",
                          {x, packedWeight_, packedBias_, padding, stride, both(1), 1, shape_.relu ? "relu" : "none",
                           noScalars, none});
    return callOneDnn("mkldnn::_convolution_pointwise", "binary",
                      {x, skip, packedWeight_, packedBias_, padding, stride, both(1), 1, "add", none,
                       shape_.relu ? "relu" : none, noScalars, none});
}

} // namespace kinelens::engine
