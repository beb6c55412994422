// Gets a job ready to run on one device: its datasets, its compiled kernel and its self-test.
#pragma once

#include "engine/datasets.hpp"
#include "engine/self_test.hpp"

#include <atomic>
#include <future>

namespace sluice {

/// A program that has passed the self-test.
struct TestedProgram {
    std::unique_ptr<Program> program;
    Count self_test_size = 0; ///< The number of indices in the largest batch of that test.
};

/// Thrown from a BuildCallback to cancel a build that is no longer needed.
class BuildCancelled : public std::exception {};

/// Loads programs for one worker, and remembers which of them have passed the self-test.
class Loader {
public:
    explicit Loader(Device& device) : device_(&device), datasets_(device) {}
    Loader(const Loader&) = delete;
    Loader& operator=(const Loader&) = delete;
    ~Loader() { cancel_look_ahead(); }

    /// Builds the datasets of `next`, compiles its kernel and runs the self-test, skipping whatever
    /// has been done before. `previous` is released first, except for the datasets that `next` also
    /// needs. Throws what Datasets::get, Device::load and self_test throw.
    TestedProgram load(const PlannedJob& next, TestedProgram previous,
                       const BuildCallback& on_progress);

    /// Starts the work of load() for `later` on another thread, so that loading it will be quick.
    /// If its datasets do not fit beside those in use, only the host's part is done. Errors are
    /// ignored here, and show when the job is loaded. Pass nullopt if no job is expected. Returns
    /// false, and does nothing, if the last look-ahead is still running.
    bool look_ahead(std::optional<PlannedJob> later);

    /// Releases every dataset and forgets every self-test, so that the next load() starts afresh.
    void discard_datasets(TestedProgram previous);

private:
    TestedProgram prepare(const PlannedJob& next, const BuildCallback& on_progress);
    void cancel_look_ahead();

    Device* device_;
    Datasets datasets_;
    Buffers carried_over_; // Kept after a failed load(), so that a retry need not rebuild them.
    std::mutex self_tests_mutex_;
    // Maps a kernel and tuning to the size of the largest self-test that they have passed.
    std::map<u64, Count> passed_self_tests_;
    std::atomic<bool> cancelling_ = false;
    std::vector<Dataset> later_datasets_; // Those of the last look-ahead.
    std::future<Buffers> look_ahead_result_;
};

} // namespace sluice
