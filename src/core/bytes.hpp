// Moving between bytes and other values.
#pragma once

#include "core/ints.hpp"
#include "sluice/types.hpp"

#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace sluice {

inline u32 load_be32(std::span<const u8> bytes, std::size_t at) {
    return (u32{bytes[at]} << 24U) | (u32{bytes[at + 1]} << 16U) | (u32{bytes[at + 2]} << 8U) |
           bytes[at + 3];
}

inline u32 load_le32(std::span<const u8> bytes, std::size_t at) {
    return __builtin_bswap32(load_be32(bytes, at));
}

inline Bytes to_bytes(std::string_view text) { return {text.begin(), text.end()}; }

inline void append(Bytes& to, std::span<const u8> more) {
    to.insert(to.end(), more.begin(), more.end());
}

/// The memory of a plain struct, for handing to a kernel.
template <class T>
    requires std::is_trivially_copyable_v<T>
Bytes memory_of(const T& value) {
    Bytes bytes(sizeof value);
    std::memcpy(bytes.data(), &value, sizeof value);
    return bytes;
}

} // namespace sluice
