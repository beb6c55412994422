#include "core/files.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace sluice {
namespace {

struct CloseFile {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

void require(bool succeeded) {
    if (!succeeded) {
        throw std::system_error(errno, std::generic_category());
    }
}

} // namespace

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
    const File file(std::fopen(path.c_str(), "rbe"));
    require(file != nullptr);
    std::string contents;
    std::array<char, 65536> chunk{};
    while (contents.size() < limit && std::feof(file.get()) == 0) {
        const std::size_t wanted = std::min(chunk.size(), limit - contents.size());
        contents.append(chunk.data(), std::fread(chunk.data(), 1, wanted, file.get()));
        require(std::ferror(file.get()) == 0);
    }
    return contents;
}

void replace_file(const std::filesystem::path& path, std::string_view contents) {
    static std::atomic<unsigned> serial;
    const std::filesystem::path draft =
        path.string() + "." + std::to_string(getpid()) + "." + std::to_string(serial++) + ".tmp";
    try {
        const File file(std::fopen(draft.c_str(), "wbe"));
        require(file != nullptr);
        require(std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size());
        require(std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0);
        std::filesystem::rename(draft, path);
    } catch (const std::system_error&) {
        std::error_code ignored;
        std::filesystem::remove(draft, ignored);
        throw;
    }
}

std::optional<std::string> environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

std::optional<std::filesystem::path> cache_directory() {
    if (const auto home = environment("XDG_CACHE_HOME")) {
        return std::filesystem::path(*home) / "sluice";
    }
    if (const auto home = environment("HOME")) {
        return std::filesystem::path(*home) / ".cache" / "sluice";
    }
    return std::nullopt;
}

u64 fingerprint(std::string_view data) {
    u64 hash = 0xcbf29ce484222325;
    for (const char c : data) {
        hash = (hash ^ static_cast<u8>(c)) * 0x100000001b3;
    }
    return hash;
}

} // namespace sluice
