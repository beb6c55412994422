// The file beside a checkpoint that holds its earlier hits, one decimal index on each line.
#pragma once

#include "engine/checkpoint_format.hpp"

#include <filesystem>
#include <functional>

namespace sluice {

/// The log's usual name is CHECKPOINT.hits, but a file of that name may well be the user's. So a
/// new log starts under a reserved name, CHECKPOINT.hits.DIGEST, and takes the usual name only if
/// that is free, and only after the checkpoint has recorded the log's checksum. A file with the
/// usual name is therefore sluice's only if it matches that checksum, even after a crash.
class HitLog {
public:
    /// Describes an empty log, and touches no file. `identity` is the search's.
    HitLog(const std::filesystem::path& checkpoint, std::string_view identity);

    /// Looks for the log that `expected` describes. Returns false if it is missing or damaged.
    [[nodiscard]] bool open(const HitLogSummary& expected);

    /// Calls `use` with each index in the log, in order.
    void for_each(const std::function<void(u64)>& use) const;

    /// Adds indices, and syncs them to the disk. A new file gets `permissions`. Throws
    /// std::runtime_error if that fails, or if another program has changed the file's length.
    void append(const std::vector<u64>& indices, std::filesystem::perms permissions);

    /// Goes back to an earlier summary(). The file keeps its later lines, as it does after a crash.
    void rewind(const HitLogSummary& earlier) { summary_ = earlier; }

    /// Moves the log to its usual name if that is free, or removes it if it was rewound to nothing.
    /// Call it only after summary() has been saved.
    void take_usual_name();

    [[nodiscard]] const HitLogSummary& summary() const { return summary_; }
    [[nodiscard]] const std::filesystem::path& usual_path() const { return usual_path_; }

private:
    std::filesystem::path usual_path_;
    std::filesystem::path reserved_path_;
    std::filesystem::path path_; ///< Where the log is now: one of the two above.
    HitLogSummary summary_;
    u64 file_bytes_ = 0; ///< The file's length when it was last seen, with what a crash left.
};

} // namespace sluice
