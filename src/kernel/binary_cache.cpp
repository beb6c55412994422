#include "kernel/binary_cache.hpp"

#include "core/files.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <vector>

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kept_files = 256;
constexpr std::size_t largest_file = std::size_t{64} << 20U;

/// A file is this and then the binary. Holding the whole key rules out a clash of file names.
std::string preamble(const std::string& key, std::string_view binary) {
    return format("sluice kernel 1\n{:016x} {}\n{}", fingerprint(binary), key.size(), key);
}

std::optional<std::string> load(const fs::path& path, const std::string& key) {
    try {
        const std::string contents = read_file(path, largest_file);
        std::string binary = contents.substr(std::min(preamble(key, "").size(), contents.size()));
        if (!contents.starts_with(preamble(key, binary))) {
            return std::nullopt;
        }
        std::error_code read_only;
        fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
        return binary;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

void remove_oldest(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    for (const auto& entry : fs::directory_iterator(folder)) {
        files.emplace_back(entry.last_write_time(), entry.path());
    }
    std::ranges::sort(files);
    for (std::size_t i = 0; i + kept_files < files.size(); ++i) {
        fs::remove(files[i].second);
    }
}

bool store(const fs::path& path, const std::string& contents) {
    try {
        fs::create_directories(path.parent_path());
        replace_file(path, contents);
        remove_oldest(path.parent_path());
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

} // namespace

std::string cached_binary(const std::string& key, const std::function<std::string()>& compile) {
    const auto folder = cache_directory();
    if (!folder) {
        return compile();
    }
    const fs::path path = *folder / "kernels" / format("{:016x}.bin", fingerprint(key));
    if (auto binary = load(path, key)) {
        return std::move(*binary);
    }
    std::string binary = compile();
    store(path, preamble(key, binary) + binary);
    return binary;
}

} // namespace sluice
