#include "models/engine/networks/picture_convolution.h"

#include "models/engine/ops/picture_ops.h"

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

Tensor PictureConvolution::finish(Tensor y, const Tensor& skip) const {
    if (skip.defined()) y = y.add_(skip);
    return shape_.relu ? y.relu_() : y;
}

Tensor PictureConvolution::plain(const Tensor& x, const Tensor& skip) const {
    return finish(at::conv2d(x, scaledWeight().to(x.dtype()), bias.to(x.dtype()), shape_.stride, shape_.kernel / 2),
                  skip);
}

void PictureConvolution::pack(const Tensor& x) {
    if (packedWeight_.defined() && packedBias_.dtype() == x.dtype()) return;
    packedWeight_ = callOneDnn("mkldnn::_reorder_convolution_weight", "",
                               {scaledWeight().to(x.dtype()).contiguous(at::MemoryFormat::ChannelsLast),
                                both(shape_.kernel / 2), both(shape_.stride), both(1), 1, x.sizes().vec()});
    packedBias_ = bias.to(x.dtype());
}

Tensor PictureConvolution::forward(const Tensor& x, const Tensor& skip) {
    const bool learns = at::GradMode::is_enabled(); // and then an optimiser's step follows
    if (std::exchange(keptVersion_, weight._version()) != weight._version() || learns)
        packedWeight_ = spectrum_ = Tensor();
    if (ops::spectraPay(x, weight, shape_.stride)) {
        if (learns) return finish(ops::convolveThroughSpectra(x, scaledWeight(), bias), skip);
        if (!spectrum_.defined()) spectrum_ = ops::spectrumOf(scaledWeight());
        return finish(ops::convolveWithSpectrum(x, spectrum_, bias), skip);
    }
    if (learns || !x.is_cpu() || !at::hasMKLDNN() || x.scalar_type() == at::kDouble) return plain(x, skip);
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
