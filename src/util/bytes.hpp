// Converting between bytes and other values.
#pragma once

#include "platform/ints.hpp"
#include "sluice/types.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace sluice {

static_assert(
    std::endian::native == std::endian::little,
    "sluice needs a little-endian host, because kernels read its words as they are stored");

inline u32 load_be32(std::span<const u8> bytes, std::size_t at) {
    return (u32{bytes[at]} << 24U) | (u32{bytes[at + 1]} << 16U) | (u32{bytes[at + 2]} << 8U) |
           bytes[at + 3];
}

inline u32 load_le32(std::span<const u8> bytes, std::size_t at) {
    return __builtin_bswap32(load_be32(bytes, at));
}

inline u64 load_be64(std::span<const u8> bytes, std::size_t at) {
    return (u64{load_be32(bytes, at)} << 32U) | load_be32(bytes, at + 4);
}

inline u64 load_le64(std::span<const u8> bytes, std::size_t at) {
    return __builtin_bswap64(load_be64(bytes, at));
}

inline void append_be64(Bytes& to, u64 value) {
    for (unsigned i = 0; i < 8; ++i) {
        to.push_back(static_cast<u8>(value >> (56 - (8 * i))));
    }
}

inline Bytes to_bytes(std::string_view text) { return {text.begin(), text.end()}; }

inline void append(Bytes& to, std::span<const u8> more) {
    to.insert(to.end(), more.begin(), more.end());
}

/// Returns a copy of the bytes of a plain struct or number, for example to pass to a kernel.
template <class T>
    requires std::is_trivially_copyable_v<T>
Bytes memory_of(const T& value) {
    Bytes bytes(sizeof value);
    std::memcpy(bytes.data(), &value, sizeof value);
    return bytes;
}

template <class Container> Container reversed(Container bytes) {
    std::ranges::reverse(bytes);
    return bytes;
}

} // namespace sluice
