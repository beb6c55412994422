// Shows other threads whether a GPU is being waited for, so that a hang can be told from slow work
// on the host, such as compiling.
#pragma once

#include "core/device.hpp"

#include <atomic>

namespace sluice {

/// Counts the calls that launch a batch or wait for one. Any thread may use it.
class BatchWatch {
public:
    /// Returns 0 if no call is under way, and otherwise a number that changes when any call ends.
    [[nodiscard]] u64 current_call() const {
        const u64 ended = ended_;
        return begun_ > ended ? ended + 1 : 0;
    }

    template <class Call> auto count(const Call& call) {
        ++begun_;
        const auto end = [](BatchWatch* watch) { ++watch->ended_; };
        const std::unique_ptr<BatchWatch, decltype(end)> guard(this, end);
        return call();
    }

private:
    std::atomic<u64> begun_ = 0;
    std::atomic<u64> ended_ = 0;
};

/// Returns a device that forwards to `device`, and whose every batch `watch` counts: those of a
/// search, a self-test, a recount or a dataset's builder. `watch` must outlive it. Any device other
/// than a GPU is returned as it is, because OpenCL for a CPU compiles during a launch.
std::shared_ptr<Device> watched(std::shared_ptr<Device> device, BatchWatch& watch);

} // namespace sluice
