#include "models/engine/training/team.h"

#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

#if defined(USE_C10D_NCCL) && __has_include(<torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>)
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
using c10d::ProcessGroupNCCL;
#elif defined(USE_C10D_NCCL) // as in LibTorch 2.16
#include <torch/csrc/distributed/c10d/nccl2/ProcessGroupNCCL.hpp>
using c10d::nccl2::ProcessGroupNCCL;
#endif

namespace kinelens::engine {
namespace {

/// Long, since the first rank may be downloading weights. One that dies closes its sockets, which ends the wait.
constexpr std::chrono::hours patience(2);

using Store = c10::intrusive_ptr<c10d::Store>;
using Backend = c10::intrusive_ptr<c10d::Backend>;

Store storeWithin(const std::string& prefix, const Store& store) {
    return c10::make_intrusive<c10d::PrefixStore>(prefix, store);
}

Backend joinGloo(const TeamSpec& spec, const Store& store) {
    using Gloo = c10d::ProcessGroupGloo;
    const auto options = Gloo::Options::create(patience);
    if (const char* names = std::getenv("GLOO_SOCKET_IFNAME"))
        options->devices = {Gloo::createDeviceForInterface({names, std::strcspn(names, ",")})};
    else if (spec.host == "localhost" || spec.host == "127.0.0.1")
        options->devices = {Gloo::createDeviceForHostname("127.0.0.1")};
    else
        options->devices = {Gloo::createDefaultDevice()};
    return c10::make_intrusive<Gloo>(storeWithin("gloo", store), spec.rank, spec.size, options);
}

/// None in a build without NCCL. Gloo then takes the gradients, by way of the host's memory.
Backend joinNccl([[maybe_unused]] const TeamSpec& spec, [[maybe_unused]] const Store& store) {
#ifdef USE_C10D_NCCL
    Backend nccl = c10::make_intrusive<ProcessGroupNCCL>(storeWithin("nccl", store), spec.rank, spec.size);
    nccl->setBoundDeviceId(at::Device(spec.device));
    return nccl;
#else
    return {};
#endif
}

class C10dTeam final : public TorchTeam {
public:
    explicit C10dTeam(const TeamSpec& spec) {
        const c10d::TCPStoreOptions options{
            .port = spec.port, .isServer = spec.rank == 0 && !spec.launcherListens, .waitWorkers = false};
        const Store store =
            storeWithin("kinelens" + spec.attempt, c10::make_intrusive<c10d::TCPStore>(spec.host, options));
        gloo_ = joinGloo(spec, store);
        // NCCL needs a GPU for each rank.
        const std::vector<std::string> devices = exchange(spec.device + ' ' + spec.machine);
        if (std::ranges::all_of(devices, [&](const auto& one) {
                return one.starts_with("cuda") && std::ranges::count(devices, one) == 1;
            })) {
            const at::DeviceGuard ours{at::Device(spec.device)};
            nccl_ = joinNccl(spec, store);
        }
    }

    ~C10dTeam() override {
        if (nccl_) std::uncaught_exceptions() > 0 ? nccl_->abort() : nccl_->shutdown();
    }

    int rank() const override { return gloo_->getRank(); }
    int size() const override { return gloo_->getSize(); }

    std::vector<std::string> exchange(const std::string& bytes) override {
        const std::vector<Tensor> lengths = gather(at::full({1}, std::ssize(bytes), at::kLong));
        const Tensor padded = at::zeros({at::cat(lengths).max().item<std::int64_t>() + 1}, at::kByte);
        std::ranges::copy(bytes, padded.data_ptr<std::uint8_t>());
        std::vector<std::string> all;
        for (const Tensor& given : gather(padded))
            all.emplace_back(static_cast<const char*>(given.data_ptr()), lengths[all.size()].item<std::int64_t>());
        return all;
    }

    void sum(const std::vector<Tensor>& tensors) override {
        std::vector<Tensor> joined{at::flatten_dense_tensors(tensors)};
        const bool onGpus = nccl_ && joined[0].is_cuda();
        if (!onGpus) joined[0] = joined[0].cpu();
        await([&] { return (onGpus ? nccl_ : gloo_)->allreduce(joined); });
        at::_foreach_copy_(tensors, at::unflatten_dense_tensors(joined[0].to(tensors[0].device()), tensors));
    }

private:
    std::vector<Tensor> gather(const Tensor& own) {
        std::vector<Tensor> inputs{own};
        std::vector<std::vector<Tensor>> outputs{at::empty({size(), own.numel()}, own.options()).unbind()};
        await([&] { return gloo_->allgather(outputs, inputs); });
        return outputs[0];
    }

    template <typename Start>
    void await(const Start& start) const {
        try {
            start()->wait();
        } catch (const std::exception& error) {
            const std::string cause = error.what();
            throw Error("Rank " + std::to_string(rank()) + " of " + std::to_string(size()) +
                        " stops, since it has lost another. Start them again with --resume to go on from the last "
                        "checkpoint.\n" +
                        cause.substr(0, cause.find('\n')));
        }
    }

    Backend gloo_;
    Backend nccl_;
};

} // namespace

std::unique_ptr<Team> makeTeam(const TeamSpec& spec) {
    try {
        return std::make_unique<C10dTeam>(spec);
    } catch (const std::exception& error) {
        const std::string cause = error.what();
        throw Error("Rank " + std::to_string(spec.rank) + " cannot meet the others at " + spec.host + ", port " +
                    std::to_string(spec.port) + ": " + cause.substr(0, cause.find('\n')));
    }
}

} // namespace kinelens::engine
