// Keeping an offline search's progress on disk. docs/checkpoints.md describes the files.
#pragma once

#include "engine/checkpoint_format.hpp"
#include "engine/hit_log.hpp"
#include "engine/range_tracker.hpp"
#include "engine/search.hpp"
#include "platform/file_lock.hpp"

namespace sluice {

/// An open checkpoint file. Hits are stored as indices, and the reference confirms them again when
/// they are read.
class Checkpoint {
public:
    /// Locks the file, and reads it if it exists. Throws InputError if another process is using it,
    /// if it is damaged, or if it belongs to another search.
    Checkpoint(const std::string& name, const Search& search);

    /// Restores the saved progress. Call it once, before any other call. The hits in the hit log go
    /// to `show`, and the other results and the finished ranges go to `tracker`.
    void resume(RangeTracker& tracker, const std::function<void(Hit)>& show);

    /// Records hits that have become final. The next save() writes them.
    void add(const std::vector<Hit>& hits);

    /// Forgets the hits that were added since resume(), even if they have been saved.
    void forget_new_hits();

    /// Whether enough time has passed, or enough hits have been added, to save again.
    [[nodiscard]] bool is_due() const;

    /// Writes the file. If that fails, it returns the reason, and the previous file stays in place.
    std::optional<std::string> save(const SavedProgress& saved_progress);

private:
    void read();
    void write(const SavedProgress& saved_progress);
    [[nodiscard]] Hit confirmed(u64 index) const;

    std::string name_;           ///< As the user gave it, for messages.
    std::filesystem::path path_; ///< With links resolved, so that all its names share one lock.
    JobPtr job_;
    std::filesystem::perms new_file_permissions_;
    CheckpointRecord record_; ///< Its hits are the final hits that are not yet in the hit log.
    HitLog hit_log_;
    std::vector<u64> resumed_hits_; ///< Those that were not in the hit log.
    std::optional<TransientFileLock> lock_;
    std::optional<Clock::time_point> last_save_;
    double save_seconds_ = 0; // How long the last save took.
};

} // namespace sluice
