// Why a kernel runs at the speed that it does.
#pragma once

#include "sluice/measure.hpp"

namespace sluice {

/// A kernel launch on an NVIDIA architecture.
struct KernelUse {
    std::string architecture; ///< "sm_50" to "sm_121".
    unsigned block_size = 256;
    unsigned registers = 32;                 ///< For each thread.
    unsigned shared_bytes = 0;               ///< For each block.
    std::optional<unsigned> multiprocessors; ///< Default: those of a well-known card.
};

/// What one multiprocessor (SM) holds at a time. No blocks means that the launch would fail.
struct Occupancy {
    KernelUse use;
    unsigned blocks_per_sm = 0;
    unsigned warps_per_sm = 0;
    unsigned threads_per_sm = 0;
    unsigned max_warps_per_sm = 0;
    unsigned warps_issued_per_clock = 0;
    /// The blocks that each resource would allow: "warps", "registers", "shared_memory", "blocks".
    std::map<std::string, unsigned> allowed_by;
    std::vector<std::string> limited_by;
    std::string card; ///< Whose multiprocessors were assumed, if any were.

    [[nodiscard]] double share() const { return double(warps_per_sm) / max_warps_per_sm; }
    /// The smallest grid that fills the card.
    [[nodiscard]] unsigned full_grid() const {
        return blocks_per_sm * use.multiprocessors.value_or(1);
    }
};

/// Needs no GPU. Throws InputError for a value that no kernel could have.
Occupancy occupancy(const KernelUse& use);

/// The most of one thing that a device was measured to do.
struct Ceiling {
    std::string device;
    std::string name; ///< "logic", "random_128" and so on: see docs/tuning.md.
    std::string description;
    std::string unit;
    double rate = 0; ///< Units a second.
};

/// The rate that one ceiling allows an algorithm.
struct Limit {
    Ceiling ceiling;
    double demand = 0; ///< The ceiling's units for each hash.

    [[nodiscard]] double rate() const { return ceiling.rate / demand; }
};

struct MeasureOptions : DeviceOptions, Callbacks {
    Workload workload;
    double seconds = 1; ///< Of each trial of the algorithm.
};

struct Explanation {
    std::string algorithm;
    DeviceInfo device;
    Tuning tuning; ///< With the grid that really ran.
    bool is_tuned = false;
    std::optional<Occupancy> occupancy; ///< Under CUDA.
    double rate = 0;
    std::vector<Limit> limits; ///< The one that binds comes first. Empty if none is known.
};

/// An algorithm's rate with only so many threads at work.
struct ScalingPoint {
    std::string device;
    std::uint64_t threads = 0;
    double rate = 0;
};

/// Adding a constant to each 32-bit element of an array, with the result checked.
struct ArrayResult {
    std::string device;
    std::uint64_t elements = 0;
    double kernel_seconds = 0;
    std::optional<double> transfer_seconds; ///< There and back; the CPU needs none.
};

} // namespace sluice
