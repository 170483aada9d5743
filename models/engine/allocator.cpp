#include "models/engine/allocator.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>
#include <c10/util/ScopeExit.h>

#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <unordered_map>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace kinelens::engine {
namespace {

constexpr std::size_t smallestKeptBlock = std::size_t{32} << 10U;
constexpr std::size_t marginBytes = std::size_t{256} << 20U;

thread_local const StopRequested* currentStop = nullptr;

void* allocateFresh(std::size_t size) {
    void* block = nullptr;
    try {
        block = c10::alloc_cpu(size);
    } catch (const c10::Error&) {
        throw OutOfMemory();
    }
#ifdef __linux__
    // Huge pages make blocks of many megabytes several times as quick to fill and to give back.
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    void* aligned = block;
    if (std::align(hugePage, hugePage, aligned, size) != nullptr) madvise(aligned, size, MADV_HUGEPAGE);
#endif
    return block;
}

class ReusingAllocator final : public c10::Allocator {
public:
    /// Never destroyed, since tensors may be freed while the program exits.
    static ReusingAllocator& instance() {
        static auto* const allocator = new ReusingAllocator;
        return *allocator;
    }

    c10::DataPtr allocate(std::size_t size) override {
        void* block = size < smallestKeptBlock ? c10::alloc_cpu(size) : take(size);
        return {block, block, &giveBack, c10::Device(c10::kCPU)};
    }

    c10::DeleterFnPtr raw_deleter() const override { return &giveBack; }

    void copy_data(void* target, const void* source, std::size_t count) const override {
        default_copy_data(target, source, count);
    }

    void trimTo(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        if (bytes == 0) mostInUse_ = 0;
        while (unusedBytes_ > bytes) {
            const auto largest = unused_.extract(std::prev(unused_.end()));
            unusedBytes_ -= largest.key();
            heldBytes_ -= largest.key();
            sizes_.erase(largest.mapped());
            c10::free_cpu(largest.mapped());
        }
    }

private:
    /// How much may stay unused while a new block is taken, so that all stays within a margin of the most ever in use.
    std::size_t roomBeside(std::size_t size) {
        const std::scoped_lock lock(mutex_);
        const std::size_t inUse = heldBytes_ - unusedBytes_ + size;
        mostInUse_ = std::max(mostInUse_, inUse);
        return mostInUse_ - inUse + marginBytes;
    }

    void* take(std::size_t size) {
        if (currentStop != nullptr && (*currentStop)()) throw Cancelled();
        // No two batches of graphs are of one size, so sizes go in steps, and a somewhat larger block will do.
        const std::size_t step = std::bit_floor(size) / 8;
        size = (size + step - 1) / step * step;
        {
            const std::scoped_lock lock(mutex_);
            if (const auto fitting = unused_.lower_bound(size);
                fitting != unused_.end() && fitting->first <= size + 2 * step) {
                unusedBytes_ -= fitting->first;
                // The block freed last is the likeliest to be in the processor's cache.
                return unused_.extract(std::prev(unused_.upper_bound(fitting->first))).mapped();
            }
        }
        trimTo(roomBeside(size));
        void* block = allocateFresh(size);
        const std::scoped_lock lock(mutex_);
        sizes_[block] = size;
        heldBytes_ += size;
        return block;
    }

    static void giveBack(void* block) {
        ReusingAllocator& self = instance();
        const std::scoped_lock lock(self.mutex_);
        const auto known = self.sizes_.find(block);
        if (known == self.sizes_.end()) {
            c10::free_cpu(block);
            return;
        }
        self.unused_.emplace(known->second, block);
        self.unusedBytes_ += known->second;
    }

    std::mutex mutex_;
    std::unordered_map<void*, std::size_t> sizes_;
    std::multimap<std::size_t, void*> unused_;
    std::size_t unusedBytes_ = 0;
    std::size_t heldBytes_ = 0; ///< Used or not.
    std::size_t mostInUse_ = 0;
};

} // namespace

void installAllocator() {
    c10::SetCPUAllocator(&ReusingAllocator::instance(), /*priority=*/1);
}

void releaseUnusedMemory() {
    ReusingAllocator::instance().trimTo(0);
}

void runStoppable(const StopRequested& stop, const std::function<void()>& work) {
    currentStop = stop ? &stop : nullptr;
    const auto reset = c10::make_scope_exit([] { currentStop = nullptr; });
    try {
        work();
    } catch (const c10::Error& error) {
        // The libraries under LibTorch have errors of their own for it.
        const std::string message = error.what_without_backtrace();
        for (const char* sign : {"out of memory", "ALLOC_FAILED", "ALLOCATION_FAILED"})
            if (std::strstr(message.c_str(), sign) != nullptr) throw OutOfMemory();
        throw Error(message);
    }
}

} // namespace kinelens::engine
