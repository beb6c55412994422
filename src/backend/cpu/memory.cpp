#include "backend/cpu/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace sluice::cpu {
namespace {

constexpr u64 huge_page = u64{2} << 20U;
constexpr u64 unlimited = std::numeric_limits<u64>::max();

/// The number after the word `label` in a file, or with no label, at its start.
std::optional<u64> number_in(const std::filesystem::path& path, std::string_view label = "") {
    std::ifstream file(path);
    for (std::string word; word != label && file >> word;) {
    }
    u64 number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

u64 room_under(std::optional<u64> limit, std::optional<u64> used) {
    return limit ? *limit - std::min(*limit, used.value_or(0)) : unlimited;
}

/// Under the limits of the process's control group and those above it, in either version.
u64 room_in_control_groups() {
    u64 room = unlimited;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool is_unified = line.starts_with("0::");
        if (!is_unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        std::filesystem::path group = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        for (const auto& step : std::filesystem::path(line.substr(line.find(":/") + 1))) {
            group /= step.relative_path();
            room = std::min(
                room,
                room_under(number_in(group / (is_unified ? "memory.max" : "memory.limit_in_bytes")),
                           number_in(group / "memory.stat", is_unified ? "anon" : "total_rss")));
        }
    }
    return room;
}

} // namespace

u64 available_memory() {
    const auto bytes_in = [](const char* path, std::string_view label) {
        const auto kibibytes = number_in(path, label);
        return kibibytes ? std::optional(*kibibytes * 1024) : std::nullopt;
    };
    rlimit address_space{unlimited, unlimited};
    getrlimit(RLIMIT_AS, &address_space);
    return std::min({bytes_in("/proc/meminfo", "MemAvailable:").value_or(unlimited),
                     room_in_control_groups(),
                     room_under(address_space.rlim_cur, bytes_in("/proc/self/status", "VmSize:"))});
}

HostBuffer::HostBuffer(u64 bytes) : memory_(nullptr, std::free) {
    const u64 alignment = bytes >= huge_page ? huge_page : 64;
    const u64 size = (bytes + alignment - 1) / alignment * alignment;
    memory_.reset(static_cast<u8*>(std::aligned_alloc(alignment, size)));
    if (!memory_) {
        throw DeviceError(format("could not allocate {} of memory", byte_size(bytes)));
    }
    if (alignment == huge_page) {
        madvise(data(), size, MADV_HUGEPAGE);
    }
}

void HostBuffer::write(u64 offset, std::span<const u8> bytes) {
    std::ranges::copy(bytes, data() + offset);
}

void HostBuffer::read(u64 offset, std::span<u8> bytes) {
    std::copy_n(data() + offset, bytes.size(), bytes.begin());
}

} // namespace sluice::cpu
