// Takes the place of the search loop for a search so short that threads would only slow it down.
#pragma once

#include "engine/loader.hpp"
#include "engine/range_tracker.hpp"
#include "engine/scheduler.hpp"

namespace sluice {

/// Runs batches on the calling thread. It outlives a search, so a kernel is self-tested only once.
class InlineRunner {
public:
    /// The device must do its work on the thread that launches it.
    explicit InlineRunner(std::unique_ptr<Device> device)
        : device_(std::move(device)), loader_(*device_) {}

    /// Tests the start of `lease`, and shortens the lease to that part. Returns the part's lowest
    /// hit, if it has any. Throws DeviceError if the kernel gives a wrong result.
    std::vector<Hit> run(Lease& lease);

    [[nodiscard]] const DeviceInfo& info() const { return device_->info(); }
    [[nodiscard]] const Tuning& tuning() const { return current_.tuning; }

private:
    std::unique_ptr<Device> device_;
    Loader loader_;
    PlannedJob current_;
    TestedProgram tested_;
};

/// Offers the same calls as Loop, but does all its work inside wait(). The search must be for the
/// lowest hit, and its job must not be the user's code, because nothing here could stop that.
class InlineLoop {
public:
    /// All three arguments must outlive the loop.
    InlineLoop(InlineRunner& runner, RangeTracker& tracker, const Callbacks& callbacks)
        : runner_(&runner), tracker_(&tracker), callbacks_(&callbacks) {}

    /// Searches for up to `seconds`, and at most 20 ms. Returns false if the user wants to stop.
    bool wait(double seconds);
    static void drain() {}

    template <class Use> auto with_source(const Use& use) { return use(); }
    [[nodiscard]] Scheduler::Snapshot snapshot() const;

private:
    InlineRunner* runner_;
    RangeTracker* tracker_;
    const Callbacks* callbacks_;
    DeviceReport report_;
};

} // namespace sluice
