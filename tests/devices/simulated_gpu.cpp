#include "tests/devices/simulated_gpu.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/autocast_mode.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <c10/core/impl/alloc_cpu.h>

namespace kinelens::testing {
namespace {

using at::Tensor;
constexpr auto type = at::kPrivateUse1;
std::atomic largestBlock = std::numeric_limits<std::size_t>::max();

struct Memory final : c10::Allocator {
    c10::DataPtr allocate(std::size_t size) override {
        TORCH_CHECK_WITH(OutOfMemoryError, size <= largestBlock, "The simulated GPU is out of memory.");
        void* block = c10::alloc_cpu(size);
        return {block, block, &c10::free_cpu, at::Device(type, 0)};
    }
    void copy_data(void* target, const void* source, std::size_t count) const override {
        default_copy_data(target, source, count);
    }
};
Memory memory;

struct Guard final : c10::impl::NoOpDeviceGuardImpl<type> {
    at::Device getDevice() const override { return {testing::type, 0}; }
    at::Device exchangeDevice(at::Device /*device*/) const override { return getDevice(); }
    c10::Stream getStream(at::Device device) const noexcept override {
        return c10::Stream(c10::Stream::DEFAULT, device);
    }
    c10::Stream exchangeStream(c10::Stream stream) const noexcept override { return stream; }
};

/// It draws on the CPU, so that dropout is the same on both.
struct Hooks final : at::PrivateUse1HooksInterface {
    const at::Generator& getDefaultGenerator(at::DeviceIndex /*device*/) const override {
        return at::detail::getDefaultCPUGenerator();
    }
    bool hasPrimaryContext(at::DeviceIndex /*device*/) const override { return true; }
};

/// The same memory, as the CPU's.
Tensor onHost(const Tensor& x) {
    return x.is_cpu() ? x : at::from_blob(x.data_ptr(), x.sizes(), x.strides(), at::dtype(x.scalar_type()));
}

Tensor empty(at::IntArrayRef sizes, std::optional<at::ScalarType> scalar, std::optional<at::Layout> /*layout*/,
             std::optional<at::Device> /*device*/, std::optional<bool> /*pinned*/,
             std::optional<at::MemoryFormat> format) {
    return at::detail::empty_generic(sizes, &memory, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
                                     scalar.value_or(at::kFloat), format);
}

Tensor emptyStrided(at::IntArrayRef sizes, at::IntArrayRef strides, std::optional<at::ScalarType> scalar,
                    std::optional<at::Layout> /*layout*/, std::optional<at::Device> /*device*/,
                    std::optional<bool> /*pinned*/) {
    return at::detail::empty_strided_generic(
        sizes, strides, &memory, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), scalar.value_or(at::kFloat));
}

Tensor copyFrom(const Tensor& source, const Tensor& target, bool /*nonBlocking*/) {
    if (!source.is_cpu() || source.data_ptr() != target.data_ptr()) onHost(target).copy_(onHost(source));
    return target;
}

/// Not copies, since a batch norm changes its running statistics without saying so.
std::vector<Tensor> allOnHost(at::TensorList tensors) {
    std::vector<Tensor> all;
    for (const Tensor& tensor : tensors)
        all.push_back(tensor.numel() > 1 ? onHost(tensor) : tensor.cpu()); // those may be resized
    return all;
}

Tensor copyAndResize(const Tensor& source, const Tensor& target) {
    if (target.sizes() != source.sizes()) {
        const Tensor room = at::empty_like(source, target.options());
        target.unsafeGetTensorImpl()->set_storage_keep_dtype(room.storage());
        target.unsafeGetTensorImpl()->set_sizes_and_strides(room.sizes(), room.strides());
    }
    return copyFrom(source, target, false);
}

/// For what only describes memory, and so works on any.
void asOnCpu(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
    operation.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

void compute(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
    for (const c10::IValue& argument : torch::jit::last(*stack, operation.schema().arguments().size()))
        argument.visit([&](const c10::IValue& value) {
            const bool stray = value.isTensor() && value.toTensor().defined() && value.toTensor().is_cpu() &&
                               value.toTensor().dim() > 0;
            TORCH_CHECK(!stray, operation.schema().name(), " got tensors on both the CPU and the GPU.");
            return false;
        });
    at::native::cpu_fallback(operation, stack);
}

} // namespace

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
    library.fallback(torch::CppFunction::makeFromBoxedFunction<compute>());
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
    library.impl("empty.memory_format", empty);
    library.impl("empty_strided", emptyStrided);
    library.impl("_to_cpu", allOnHost);
    library.impl("_copy_from", copyFrom);
    library.impl("_copy_from_and_resize", copyAndResize);
    library.impl("_has_compatible_shallow_copy_type", [](const Tensor&, const Tensor&) { return true; });
    for (const char* name : {"as_strided", "view", "_reshape_alias", "unfold"})
        library.impl(name, torch::CppFunction::makeFromBoxedFunction<asOnCpu>());
    for (const char* name : {"convolution", "convolution_backward"})
        library.impl(name, torch::CppFunction::makeFromBoxedFunction<compute>());
}

TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, library) {
    library.fallback(torch::CppFunction::makeFallthrough());
}

TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1,
                   m){// the macros name it
#define KINELENS_LOWER(...) KERNEL_PRIVATEUSEONE(__VA_ARGS__, lower_precision_fp)
#define KINELENS_FULL(...) KERNEL_PRIVATEUSEONE(__VA_ARGS__, fp32)
#define KINELENS_FULL_SUM(...) KERNEL_PRIVATEUSEONE(__VA_ARGS__, fp32_set_opt_dtype)
#define KINELENS_WIDEST(...) KERNEL_PRIVATEUSEONE(__VA_ARGS__, promote)
                      AT_FORALL_LOWER_PRECISION_FP(KINELENS_LOWER) AT_FORALL_FP32(KINELENS_FULL)
                          AT_FORALL_FP32_SET_OPT_DTYPE(KINELENS_FULL_SUM) AT_FORALL_PROMOTE(KINELENS_WIDEST)}

std::string startSimulatedGpu() {
    static const Guard guard;
    static Hooks hooks;
    const c10::impl::DeviceGuardImplRegistrar registered(type, &guard);
    c10::register_privateuse1_backend("simulated");
    at::RegisterPrivateUse1HooksInterface(&hooks);
    c10::SetAllocator(type, &memory);
    return at::Device(type, 0).str();
}

void limitSimulatedBlocks(std::size_t bytes) {
    largestBlock = bytes;
}

} // namespace kinelens::testing
