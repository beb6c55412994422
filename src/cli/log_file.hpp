// The miner's log file, whose size has a cap.
#pragma once

#include "platform/ints.hpp"

#include <filesystem>
#include <string>

namespace sluice::cli {

/// Lines are appended. When the file would pass its cap, it replaces FILE.1 and a new one begins.
/// If FILE.1 is not one of sluice's logs it is left alone, and the next such name is used.
class LogFile {
public:
    static constexpr u64 min_cap_bytes = 4096;

    /// Throws InputError if the file cannot be written, or if the cap is below the minimum.
    LogFile(const std::string& path, u64 cap_bytes);

    /// Returns whether the line was written. The file is opened for each line, so another program
    /// may move or empty it at any time.
    [[nodiscard]] bool write(const std::string& line) const;

private:
    /// Throws std::system_error if the file cannot be renamed.
    void rotate() const;

    std::filesystem::path path_;
    u64 cap_bytes_;
};

} // namespace sluice::cli
