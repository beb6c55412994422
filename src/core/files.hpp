// Whole-file reads and writes. Failures throw std::system_error, whose code gives the cause.
#pragma once

#include "core/ints.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sluice {

/// The first `limit` bytes, or all if there are fewer. Pipes and devices work too.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Readers see the old file or the new, never a part. A failure leaves the old one.
void replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

/// Waits for, and then holds, an advisory lock on a file, which it creates if need be.
class FileLock {
public:
    explicit FileLock(const std::filesystem::path& path);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    int descriptor_;
};

/// An environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

/// sluice's folder under XDG_CACHE_HOME or ~/.cache, which may not exist yet.
std::optional<std::filesystem::path> cache_directory();

/// A quick hash for naming and checking cache files. It does not resist forgery.
u64 fingerprint(std::string_view data);

} // namespace sluice
