// Wraps a real device, so that a test can change its limits and watch its buffers and compilations.
#pragma once

#include "backend/cpu/backend.hpp"
#include "core/discovery.hpp"
#include "engine/worker_thread.hpp"

namespace sluice::test {

class AlteredDevice final : public Device {
public:
    explicit AlteredDevice(const Discovery::Entry& entry)
        : altered(entry.info), real_(entry.make()) {}

    [[nodiscard]] const DeviceInfo& info() const override { return altered; }

    [[nodiscard]] u64 free_memory() override {
        return std::min(real_->free_memory(), memory_limit - std::min(memory_limit, held_bytes()));
    }

    std::shared_ptr<Buffer> allocate(u64 bytes) override {
        if (bytes > altered.max_buffer_bytes) {
            throw DeviceError("the buffer is too large");
        }
        std::shared_ptr<Buffer> buffer = real_->allocate(bytes);
        const std::scoped_lock lock(mutex_);
        allocations_.emplace_back(bytes, buffer);
        return buffer;
    }

    std::shared_ptr<u8> allocate_staging(u64 bytes) override {
        return real_->allocate_staging(bytes);
    }

    std::unique_ptr<Program> load(const Kernel& kernel, const Tuning& tuning,
                                  Buffers buffers) override {
        if (on_load) {
            on_load(buffers);
        }
        return std::make_unique<WatchedProgram>(real_->load(kernel, tuning, std::move(buffers)),
                                                on_launch);
    }

    /// The total size of the buffers that are still alive.
    [[nodiscard]] u64 held_bytes() const {
        const std::scoped_lock lock(mutex_);
        u64 held = 0;
        for (const auto& [bytes, buffer] : allocations_) {
            held += buffer.expired() ? 0 : bytes;
        }
        return held;
    }

    /// How many buffers of at least `min_bytes` have ever been allocated.
    [[nodiscard]] auto allocations_of(u64 min_bytes) const {
        const std::scoped_lock lock(mutex_);
        return std::ranges::count_if(allocations_,
                                     [&](const auto& made) { return made.first >= min_bytes; });
    }

    DeviceInfo altered;
    u64 memory_limit = ~u64{0};
    std::function<void(const Buffers&)> on_load;
    std::function<void()> on_launch;

private:
    class WatchedProgram final : public Program {
    public:
        WatchedProgram(std::unique_ptr<Program> real, const std::function<void()>& hook)
            : real_(std::move(real)), hook_(&hook) {}

        [[nodiscard]] LaunchShape shape() const override { return real_->shape(); }

        std::unique_ptr<QueuedBatch> launch(const Bytes& constants, Range batch) override {
            if (*hook_) {
                (*hook_)();
            }
            return real_->launch(constants, batch);
        }

    private:
        std::unique_ptr<Program> real_;
        const std::function<void()>* hook_;
    };

    std::unique_ptr<Device> real_;
    mutable std::mutex mutex_;
    std::vector<std::pair<u64, std::weak_ptr<Buffer>>> allocations_;
};

inline WorkerThreads workers_on(std::shared_ptr<Device> device) {
    return {std::make_shared<WorkerThread>(std::move(device),
                                           std::make_shared<TuningStore>(std::nullopt))};
}

} // namespace sluice::test
