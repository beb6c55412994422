// An algorithm's entry in the registry.
#pragma once

#include "core/job.hpp"
#include "sluice/measure.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice {

/// A published result: `index` passes `job`, and the hit shows `hex` as its hash or as a detail.
struct KnownAnswer {
    JobPtr job;
    u64 index = 0;
    std::string hex;

    [[nodiscard]] bool holds() const {
        const auto hit = job->check(index);
        const auto is_hex = [&](const auto& detail) { return detail.second == hex; };
        return hit && (to_hex(hit->hash) == hex || std::ranges::any_of(hit->details, is_hex));
    }
};

/// An algorithm's name, and the functions that make its jobs. Those functions throw InputError for
/// a bad request. A null function means that the algorithm does not support that command.
struct Algorithm {
    std::string name;

    /// Makes a job for solve. `rule` is the puzzle's rule, already converted.
    DigestJobPtr (*puzzle)(const Puzzle& puzzle, const Rule& rule) = nullptr;
    /// Makes a job for scan.
    DigestJobPtr (*block)(const BlockHeader& block) = nullptr;
    /// Makes a job for keysearch.
    JobPtr (*cipher)(const KeySearch& search) = nullptr;

    /// Makes job number `serial` of a benchmark, in which about one index in 2^`hit_bits` passes.
    JobPtr (*sample)(const Workload& workload, u32 serial, unsigned hit_bits) = nullptr;
    /// Returns the published results that selftest checks the reference against.
    std::vector<KnownAnswer> (*known_answers)() = nullptr;

    /// For a hash of solve: returns the reference's digest of a whole message.
    Bytes (*digest_of)(std::span<const u8> message) = nullptr;
    /// For such a hash: returns the C that defines __sluice_NAME for <sluice.h>, where NAME has '_'
    /// for each '-'. A piece that several hashes return is used only once.
    std::vector<std::string> (*helper_source)() = nullptr;

    unsigned digest_bytes = 32;
    bool has_dag = false;        ///< Whether its requests take a Chain.
    bool rolls_versions = false; ///< Whether it can also vary a header's version bits.
    u64 program_blocks = 0;      ///< Its kernel changes after this many blocks, or never if 0.
    bool takes_epoch = false;    ///< Whether its requests may set Chain::epoch.
};

/// Returns the registry, which src/algorithm/CMakeLists.txt lists.
const std::vector<Algorithm>& algorithms();

} // namespace sluice
