// Benchmarks and self-tests.
#pragma once

#include "sluice/search.hpp"

namespace sluice {

/// Typical work for an algorithm, on made-up data.
struct Workload {
    std::string algorithm = "sha256d";
    std::optional<Function> function; ///< In place of an algorithm, whose name it then only lends.
    /// Setting either of these asks for a puzzle, with its nonce in that form or at that byte.
    std::optional<std::string> nonce;
    std::optional<unsigned> nonce_offset;
    bool version_rolling = false; ///< For sha256d headers.
    Chain chain{};                ///< The block defaults to 0.
    /// Sets the target: about one index in 2^zero_bits passes. Default: some dozens a second.
    std::optional<unsigned> zero_bits;
};

struct BenchOptions : DeviceOptions, Callbacks {
    Workload workload;
    unsigned trials = 5;
    double seconds = 1; ///< Of each trial. A warm-up of half as long comes first.
    /// Blocks from one trial to the next. Default: the life of a program, for an algorithm whose
    /// program changes, and otherwise none.
    std::optional<std::uint64_t> block_step;
};

struct Spread {
    double min = 0;
    double mean = 0;
    double max = 0;
};

struct BenchResult {
    std::string algorithm;
    std::string device; ///< A device's id, or "total" when there are several.
    Spread rate;        ///< Indices a second, over the trials.
    /// Hits that the reference confirmed, and how many that much work should give.
    std::uint64_t hits = 0;
    double expected_hits = 0;
    std::optional<double> watts;
    std::optional<double> joules_per_hash;
    double build_seconds = 0; ///< That the device took to build its dataset, if it built one.
    double longest_pause = 0; ///< Seconds for which no device worked, as a trial began.
};

struct Check {
    std::string algorithm;
    std::string device; ///< A device's id, or "reference".
    std::string variant;
    std::string failure; ///< Empty when it passed.
};

struct SelftestOptions : DeviceOptions, Callbacks {
    std::optional<std::string> algorithm; ///< Default: all.
    std::function<void(const Check&)> on_check;
};

} // namespace sluice
