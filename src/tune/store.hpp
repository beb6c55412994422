// The tuning file. docs/tuning.md gives its format.
#pragma once

#include "core/tuning.hpp"

#include <filesystem>
#include <map>
#include <mutex>

namespace sluice {

/// Settings by device, driver, algorithm and kernel source. For any thread; several processes may
/// share the file, as each write merges with what is there under a lock.
class TuningStore {
public:
    /// Without a path, settings last as long as the store.
    explicit TuningStore(std::optional<std::filesystem::path> path) : path_(std::move(path)) {}

    /// Reads the file. Returns a warning if it cannot be used; the store is then empty.
    std::optional<std::string> load();

    [[nodiscard]] std::optional<Tuning> find(const DeviceInfo& device,
                                             const TuningSpace& space) const;

    /// Returns a warning if the file could not be written; it is then as it was.
    std::optional<std::string> save(const DeviceInfo& device, const TuningSpace& space,
                                    const Tuning& tuning);

    [[nodiscard]] std::string path() const { return path_.value_or("").string(); }

    /// Device, driver, algorithm and source.
    using Key = std::array<std::string, 4>;
    using Entries = std::map<Key, Tuning>;

private:
    std::optional<std::filesystem::path> path_;
    mutable std::mutex mutex_;
    Entries entries_;
};

} // namespace sluice
