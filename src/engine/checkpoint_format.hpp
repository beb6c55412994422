// Converts a checkpoint to and from its JSON text. docs/checkpoints.md describes the format.
#pragma once

#include "engine/goals/goal.hpp"

namespace sluice {

/// The largest histogram fits in this, whatever its counts.
inline constexpr std::size_t max_checkpoint_bytes = std::size_t{384} << 20U;

/// What a checkpoint records about its hit log.
struct HitLogSummary {
    /// The number of valid bytes in the hit log. A crash can leave extra bytes after them.
    u64 bytes = 0;
    u64 checksum = 0;

    void add_to_checksum(u64 index);
    bool operator==(const HitLogSummary&) const = default;
};

struct CheckpointRecord {
    std::string identity;
    Goal goal = Goal::lowest;
    Range range;
    std::vector<Range> finished{};
    std::vector<u64> hits{}; ///< They come after those in the hit log.
    HitLogSummary log{};

    // Only an experiment has the rest.
    u64 goal_size = 1;
    Range whole_range{};       ///< The range before it was divided into shards.
    std::vector<u64> scores{}; ///< One for each hit.
    Counts counts{};
};

std::string write_checkpoint(const CheckpointRecord& record);

/// Parses `text`, or throws an InputError that names the file `name` and says what is wrong. The
/// ranges and hits that it returns are in ascending order, and lie within the record's range.
CheckpointRecord read_checkpoint(const std::string& name, std::string_view text);

/// Describes the search, as in "the lowest hit of solve sha256 1f0c... in 256 indices from 0".
std::string describe(const CheckpointRecord& record);

/// Whether the two are for the same search, apart from their ranges.
bool has_same_job_and_goal(const CheckpointRecord& a, const CheckpointRecord& b);

} // namespace sluice
