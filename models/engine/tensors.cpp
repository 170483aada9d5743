#include "models/engine/tensors.h"

#include <cstring>

namespace kinelens::engine {

Tensor toTensor(const Array& array, bool pinned) {
    const auto type = array.holds<float>() ? at::kFloat : (array.holds<std::uint8_t>() ? at::kByte : at::kLong);
    Tensor tensor = at::empty(array.shape(), at::dtype(type).pinned_memory(pinned));
    std::memcpy(tensor.data_ptr(), array.bytes().data(), array.bytes().size());
    return tensor;
}

Array toArray(const Tensor& tensor) {
    const bool real = tensor.is_floating_point();
    const Tensor dense = tensor.detach().to(at::kCPU, real ? at::kFloat : at::kLong).contiguous();
    Array array = real ? Array::filled<float>(dense.sizes().vec()) : Array::filled<std::int64_t>(dense.sizes().vec());
    std::memcpy(array.writableBytes().data(), dense.data_ptr(), array.bytes().size());
    return array;
}

NamedTensors toTensors(const NamedArrays& arrays, bool pinned) {
    NamedTensors tensors;
    for (const auto& [name, array] : arrays)
        tensors[name] = toTensor(array, pinned);
    return tensors;
}

NamedTensors movedTo(at::Device device, NamedTensors tensors) {
    for (auto& [name, tensor] : tensors)
        tensor = tensor.to(device, /*non_blocking=*/true);
    return tensors;
}

NamedArrays toArrays(const NamedTensors& tensors) {
    NamedArrays arrays;
    for (const auto& [name, tensor] : tensors)
        arrays[name] = toArray(tensor);
    return arrays;
}

void copyInto(const NamedTensors& tensors, const NamedArrays& arrays) {
    const at::NoGradGuard noGradients;
    for (const auto& [name, tensor] : tensors) {
        const Array& array = arrayNamed(arrays, name);
        if (array.shape() != tensor.sizes().vec())
            throw Error("The weights \"" + name + "\" are " + toString(array.shape()) + ", but the network needs " +
                        toString(tensor.sizes().vec()) + ".");
        tensor.copy_(toTensor(array));
    }
}

} // namespace kinelens::engine
