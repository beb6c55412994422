#include "cli/log_file.hpp"

#include "platform/files.hpp"
#include "sluice/types.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace sluice::cli {
namespace {

namespace fs = std::filesystem;

std::ofstream open_to_append(const fs::path& path) {
    return std::ofstream(path, std::ios::app | std::ios::binary);
}

/// Every line of a log starts with a timestamp, which may be in JSON.
bool is_our_log(const fs::path& path) {
    if (!fs::is_regular_file(fs::symlink_status(path))) {
        return false;
    }
    std::string start = read_file(path, 64);
    std::ranges::replace_if(start, [](char c) { return c >= '0' && c <= '9'; }, '0');
    return start.starts_with("0000-00-00T00:00:00Z  ") ||
           start.starts_with(R"({"time":"0000-00-00T00:00:00Z","event":)");
}

} // namespace

LogFile::LogFile(const std::string& path, u64 cap_bytes) : path_(path), cap_bytes_(cap_bytes) {
    if (cap_bytes < min_cap_bytes) {
        throw InputError("log-size", format("must be at least {}", byte_size(min_cap_bytes)));
    }
    // Opening a named pipe would wait for its reader.
    if (std::error_code missing; !fs::is_fifo(path_, missing) && !open_to_append(path_)) {
        const std::error_code cause(errno, std::generic_category());
        throw InputError("log-file", format("cannot write {}: {}", quote(path), cause.message()));
    }
}

bool LogFile::write(const std::string& line) const {
    try {
        if (fs::is_regular_file(path_)) {
            if (const u64 size = fs::file_size(path_);
                size > 0 && size + line.size() >= cap_bytes_) {
                rotate();
            }
        }
    } catch (const std::system_error&) {
        return false;
    }
    return static_cast<bool>(open_to_append(path_) << line << '\n' << std::flush);
}

void LogFile::rotate() const {
    const fs::path file = resolve_links(path_);
    for (unsigned number = 1;; ++number) {
        const fs::path older = format("{}.{}", file.string(), number);
        if (fs::exists(fs::symlink_status(older)) && is_our_log(older)) {
            fs::remove(older);
        }
        if (rename_if_free(file, older)) {
            return;
        }
        if (!fs::exists(fs::symlink_status(older))) {
            throw std::system_error(std::make_error_code(std::errc::permission_denied));
        }
    }
}

} // namespace sluice::cli
