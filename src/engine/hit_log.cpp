#include "engine/hit_log.hpp"

#include "platform/files.hpp"
#include "util/fingerprint.hpp"
#include "util/text.hpp"

#include <charconv>
#include <fstream>
#include <utility>

namespace sluice {
namespace {

/// Calls `use` with each index in the first `bytes` bytes of a log. Returns a summary of what it
/// read, which the caller can compare with the checkpoint's.
HitLogSummary read_hit_log(const std::filesystem::path& path, u64 bytes,
                           const std::function<void(u64)>& use) {
    std::ifstream file(path, std::ios::binary);
    HitLogSummary seen;
    std::array<char, 32> line{};
    while (seen.bytes < bytes && file.getline(line.data(), line.size())) {
        u64 index = 0;
        std::from_chars(line.data(), line.data() + line.size(), index);
        seen.add_to_checksum(index);
        seen.bytes += static_cast<u64>(file.gcount());
        use(index);
    }
    return seen;
}

} // namespace

HitLog::HitLog(const std::filesystem::path& checkpoint, std::string_view identity)
    : usual_path_(checkpoint.string() + ".hits"),
      reserved_path_(format("{}.{:016x}", usual_path_.string(), fingerprint(identity))),
      path_(reserved_path_) {}

bool HitLog::open(const HitLogSummary& expected) {
    if (expected == HitLogSummary{}) {
        return true;
    }
    // The reserved name comes first, because the user's own file may list the same indices.
    for (const std::filesystem::path& path : {reserved_path_, usual_path_}) {
        std::error_code not_a_file;
        const u64 bytes = std::filesystem::file_size(path, not_a_file);
        if (!not_a_file && read_hit_log(path, expected.bytes, [](u64) {}) == expected) {
            path_ = path;
            summary_ = expected;
            file_bytes_ = bytes;
            return true;
        }
    }
    return false;
}

void HitLog::for_each(const std::function<void(u64)>& use) const {
    read_hit_log(path_, summary_.bytes, use);
}

void HitLog::append(const std::vector<u64>& indices, std::filesystem::perms permissions) {
    HitLogSummary extended = summary_;
    std::string lines;
    for (const u64 index : indices) {
        lines += format("{}\n", index);
        extended.add_to_checksum(index);
    }
    extended.bytes += lines.size();
    const bool is_new = summary_.bytes == 0;
    if (is_new) {
        // An earlier run of this search may have left a log that no checkpoint records.
        std::filesystem::remove(reserved_path_);
    }
    const u64 expected_bytes = is_new && path_ == reserved_path_ ? 0 : file_bytes_;
    if ((expected_bytes > 0 && !std::filesystem::exists(path_)) ||
        !append_durably(path_, expected_bytes, summary_.bytes, lines, permissions)) {
        throw std::runtime_error(format("something else has changed {}, which holds its hits",
                                        quote(path_.filename().string())));
    }
    summary_ = extended;
    file_bytes_ = extended.bytes;
}

void HitLog::take_usual_name() {
    if (summary_.bytes == 0 && std::exchange(file_bytes_, 0) > 0) {
        std::filesystem::remove(std::exchange(path_, reserved_path_));
    }
    if (summary_.bytes > 0 && path_ != usual_path_ && rename_if_free(path_, usual_path_)) {
        path_ = usual_path_;
    }
}

} // namespace sluice
