#pragma once

// A convolution as products of spectra. Each tile of the input goes through a linear transform, then a matrix for each
// point of that, and back, which takes a quarter of the multiplications.

#include "models/engine/ops/fused.h"

namespace kinelens::engine::ops {

/// A group of tiles, transformed: for each point of the spectrum, a matrix with a row for each tile.
struct Spectra {
    float* values;
    kernels::Index points, first, tiles, channels;

    /// The gap keeps the points off each other's sets in the cache.
    kernels::Index step() const { return tiles * channels + 16; }
    kernels::Matrix atPoint(kernels::Index point) const { return {values + point * step(), tiles, channels}; }
    kernels::Matrix ofTile(kernels::Index tile) const { return {values + tile * channels, points, channels, step()}; }
};

/// `Tiles` cuts a batch into groups of tiles, and has the transforms of the inputs, the outputs and the filter.
template <typename Tiles>
struct SpectralConvolution : torch::autograd::Function<SpectralConvolution<Tiles>> {
    using Index = kernels::Index;

    /// For the spectra of a group, on each thread.
    struct Room {
        Room(const Tiles& tiles, Index width)
            : shape{nullptr, tiles.points(), 0, tiles.mostInGroup(), width}, memory(shape.points * shape.step()) {}

        Spectra mine(Index first, Index count) const {
            return {memory.mine(), shape.points, first, count, shape.channels};
        }

        Spectra shape;
        PerThread memory;
    };

    /// Without gradients, with the filter's spectrum of [points, inputs, outputs].
    static Tensor convolve(const Tiles& tiles, const Tensor& x, const Tensor& filter, const Tensor& bias) {
        Tensor y = at::empty(tiles.outputShape(filter.size(2)));
        const Room inputRoom(tiles, filter.size(1)), outputRoom(tiles, filter.size(2));
        tiles.forGroups([&](Index first, Index count) {
            const Spectra inputs = inputRoom.mine(first, count), outputs = outputRoom.mine(first, count);
            tiles.fromInputs(x, inputs);
            for (Index point = 0; point < inputs.points; ++point)
                kernels::multiply(inputs.atPoint(point), matrixOf(filter, point), outputs.atPoint(point));
            tiles.toOutputs(outputs, valuesOf(bias), y);
        });
        return y;
    }

    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight, const Tensor& bias,
                          Index stride) {
        context->save_for_backward({x, weight, bias});
        context->saved_data["stride"] = stride;
        const Tiles tiles(x, weight, stride);
        return convolve(tiles, x, tiles.spectrumOf(weight, false), bias);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &weight = saved[1];
        const Tiles tiles(x, weight, context->saved_data["stride"].toInt());
        const Tensor filter = tiles.spectrumOf(weight, true), dY = gradients[0].contiguous(), dX = at::empty_like(x);
        const Index outputs = filter.size(1), inputs = filter.size(2);
        const Room inputRoom(tiles, inputs), outputRoom(tiles, outputs);
        const PerThread dFilter = PerThread::sumsFor(filter), dBias = PerThread::sumsFor(saved[2]);
        tiles.forGroups([&](Index first, Index count) {
            const Spectra spectra = inputRoom.mine(first, count), dOutputs = outputRoom.mine(first, count);
            tiles.fromInputs(x, spectra);
            tiles.fromOutputGradients(dY, dOutputs, dBias.mine());
            // The inputs' gradients take their place.
            for (Index point = 0; point < spectra.points; ++point) {
                kernels::addProduct(dOutputs.atPoint(point).transposed(), spectra.atPoint(point),
                                    {dFilter.mine() + point * outputs * inputs, outputs, inputs});
                kernels::multiply(dOutputs.atPoint(point), matrixOf(filter, point), spectra.atPoint(point));
            }
            tiles.toInputGradients(spectra, dX);
        });
        return {dX, tiles.weightGradient(dFilter.total()), dBias.total(), Tensor()};
    }
};

} // namespace kinelens::engine::ops
