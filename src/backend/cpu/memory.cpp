#include "backend/cpu/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdlib>
#include <fstream>

namespace sluice::cpu {
namespace {

constexpr u64 huge_page = u64{2} << 20U;
constexpr u64 unlimited = std::numeric_limits<u64>::max();

/// The number after the word `label` in a file, or with no label, at its start.
std::optional<u64> number_in(const char* path, std::string_view label = "") {
    std::ifstream file(path);
    for (std::string word; word != label && file >> word;) {
    }
    u64 number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

} // namespace

u64 available_memory() {
    const auto kibibytes = number_in("/proc/meminfo", "MemAvailable:");
    u64 available = kibibytes ? *kibibytes * 1024 : unlimited;
    if (const auto limit = number_in("/sys/fs/cgroup/memory.max")) {
        const u64 used = number_in("/sys/fs/cgroup/memory.stat", "anon").value_or(0);
        available = std::min(available, *limit - std::min(*limit, used));
    }
    rlimit address_space{};
    return getrlimit(RLIMIT_AS, &address_space) == 0 ? std::min(available, address_space.rlim_cur)
                                                     : available;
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
