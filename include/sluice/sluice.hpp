// sluice searches ranges of 64-bit indices for those that pass a test.
#pragma once

#include "sluice/measure.hpp"
#include "sluice/search.hpp"

#include <memory>
#include <string_view>

namespace sluice {

std::string_view version();

class Rig;

/// Runs searches, and keeps devices and kernels warm between them. Use it from one thread at a
/// time. Calls throw InputError or DeviceError; they never print or end the process.
class Engine {
public:
    Engine();
    Engine(Engine&&) noexcept;
    Engine& operator=(Engine&&) noexcept;
    ~Engine();

    DeviceList devices();

    Result solve(const Puzzle& puzzle, const SearchOptions& options = {});
    Result scan(const BlockHeader& block, const SearchOptions& options = {});

    /// One result for each device, then the total if there are several. When stopped early, it
    /// covers the trials that were finished, and is empty if there were none.
    std::vector<BenchResult> bench(const BenchOptions& options);

    /// Holds the references to known answers, and every kernel variant to the references.
    /// By default it tests every GPU and the CPU.
    std::vector<Check> selftest(const SelftestOptions& options = {});

private:
    std::unique_ptr<Rig> rig_;
};

} // namespace sluice
