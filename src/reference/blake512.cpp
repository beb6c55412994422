// BLAKE-512 with no salt.
#include "reference/blake_tables.hpp"
#include "reference/heavycoin.hpp"
#include "util/bytes.hpp"

#include <algorithm>

namespace sluice::reference {
namespace {

using BlakeState = std::array<u64, 8>;

/// The first digits of pi's fraction.
constexpr std::array<u64, 16> constants{
    0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89,
    0x452821e638d01377, 0xbe5466cf34e90c6c, 0xc0ac29b7c97c50dd, 0x3f84d5b5b5470917,
    0x9216d5d98979fb1b, 0xd1310ba698dfb5ac, 0x2ffd72dbd01adfb7, 0xb8e1afed6a267e96,
    0xba7c9045f12c7f99, 0x24a19947b3916cf7, 0x0801f2e2858efc16, 0x636920d871574e69};

/// `counter` is the number of message bits up to the end of this block, or 0 if it has none.
void compress(BlakeState& hash, std::span<const u8> block, u64 counter) {
    std::array<u64, 16> v{};
    for (std::size_t i = 0; i < hash.size(); ++i) {
        v[i] = hash[i];
        v[8 + i] = constants[i] ^ (i == 4 || i == 5 ? counter : 0);
    }
    for (std::size_t round = 0; round < 16; ++round) {
        const auto& order = blake_permutations[round % 10];
        // Four columns, then four diagonals.
        for (std::size_t i = 0; i < 8; ++i) {
            const auto row = [&](std::size_t n) -> u64& {
                return v[(4 * n) + ((i + (n * (i / 4))) % 4)];
            };
            const auto half = [&](std::size_t word, std::size_t constant, int first, int second) {
                row(0) += row(1) + (load_be64(block, 8 * word) ^ constants[constant]);
                row(3) = std::rotr(row(3) ^ row(0), first);
                row(2) += row(3);
                row(1) = std::rotr(row(1) ^ row(2), second);
            };
            half(order[2 * i], order[(2 * i) + 1], 32, 25);
            half(order[(2 * i) + 1], order[2 * i], 16, 11);
        }
    }
    for (std::size_t i = 0; i < v.size(); ++i) {
        hash[i % 8] ^= v[i];
    }
}

} // namespace

Digest512 blake512(std::span<const u8> message) {
    Bytes padded(message.begin(), message.end());
    padded.push_back(0x80);
    padded.resize(((((message.size() + 16) / 128) + 1) * 128) - 16);
    padded.back() |= 1U;
    append_be64(padded, 0);
    append_be64(padded, 8 * message.size());

    BlakeState hash = blake_initial_hash;
    for (std::size_t at = 0; at < padded.size(); at += 128) {
        compress(hash, std::span(padded).subspan(at, 128),
                 at < message.size() ? 8 * std::min(message.size(), at + 128) : 0);
    }
    std::ranges::transform(hash, hash.begin(), [](u64 word) { return __builtin_bswap64(word); });
    return std::bit_cast<Digest512>(hash);
}

} // namespace sluice::reference
