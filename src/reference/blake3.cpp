#include "reference/blake3.hpp"

#include "util/bytes.hpp"

#include <algorithm>

namespace sluice::reference {
namespace {

using ChainingValue = Blake3::ChainingValue;

constexpr u32 chunk_start_flag = 1;
constexpr u32 chunk_end_flag = 2;
constexpr u32 parent_flag = 4;
constexpr u32 root_flag = 8;

constexpr ChainingValue blake3_key{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                   0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

/// The four columns of the state, and then its four diagonals.
constexpr u8 quarters[8][4] = {{0, 4, 8, 12},  {1, 5, 9, 13},  {2, 6, 10, 14}, {3, 7, 11, 15},
                               {0, 5, 10, 15}, {1, 6, 11, 12}, {2, 7, 8, 13},  {3, 4, 9, 14}};

/// Returns the whole output, whose first half is the next chaining value.
Blake3::Output blake3_compress(const ChainingValue& h, std::span<const u8> block, u64 counter,
                               u32 flags) {
    std::array<u8, 64> padded{};
    std::ranges::copy(block, padded.begin());
    auto m = std::bit_cast<std::array<u32, 16>>(padded);
    std::array<u32, 16> v{h[0], h[1], h[2],          h[3],          h[4],          h[5],
                          h[6], h[7], blake3_key[0], blake3_key[1], blake3_key[2], blake3_key[3]};
    v[12] = static_cast<u32>(counter);
    v[13] = static_cast<u32>(counter >> 32U);
    v[14] = static_cast<u32>(block.size());
    v[15] = flags;
    for (unsigned round = 0; round < 7; ++round) {
        for (std::size_t i = 0; i < 8; ++i) {
            const auto [a, b, c, d] = quarters[i];
            v[a] += v[b] + m[2 * i];
            v[d] = std::rotr(v[d] ^ v[a], 16);
            v[c] += v[d];
            v[b] = std::rotr(v[b] ^ v[c], 12);
            v[a] += v[b] + m[(2 * i) + 1];
            v[d] = std::rotr(v[d] ^ v[a], 8);
            v[c] += v[d];
            v[b] = std::rotr(v[b] ^ v[c], 7);
        }
        m = {m[2], m[6],  m[3],  m[10], m[7], m[0],  m[4],  m[13],
             m[1], m[11], m[12], m[5],  m[9], m[14], m[15], m[8]};
    }
    for (std::size_t i = 0; i < h.size(); ++i) {
        v[i] ^= v[8 + i];
        v[8 + i] ^= h[i];
    }
    return v;
}

ChainingValue first_half(const Blake3::Output& output) {
    return std::bit_cast<std::array<ChainingValue, 2>>(output)[0];
}

Blake3::Output chunk_output(std::span<const u8> chunk, u64 number, bool is_root) {
    ChainingValue h = blake3_key;
    u32 flags = chunk_start_flag;
    for (; chunk.size() > 64; chunk = chunk.subspan(64), flags = 0) {
        h = first_half(blake3_compress(h, chunk.first(64), number, flags));
    }
    return blake3_compress(h, chunk, number, flags | chunk_end_flag | (is_root ? root_flag : 0));
}

Blake3::Output parent_output(const ChainingValue& left, const Blake3::Output& right, bool is_root) {
    return blake3_compress(blake3_key, memory_of(std::array{left, first_half(right)}), 0,
                           parent_flag | (is_root ? root_flag : 0));
}

} // namespace

Blake3& Blake3::update(std::span<const u8> bytes) {
    for (const u8 byte : bytes) {
        if (pending_.size() == 1024) {
            Output value = chunk_output(pending_, chunks_++, false);
            for (int merged = 0; merged < std::countr_zero(chunks_); ++merged) {
                value = parent_output(subtrees_.back(), value, false);
                subtrees_.pop_back();
            }
            subtrees_.push_back(first_half(value));
            pending_.clear();
        }
        pending_.push_back(byte);
    }
    return *this;
}

Digest Blake3::digest() const { return std::bit_cast<Digest>(first_half(extended())); }

Blake3::Output Blake3::extended() const {
    Output value = chunk_output(pending_, chunks_, subtrees_.empty());
    for (std::size_t i = subtrees_.size(); i-- > 0;) {
        value = parent_output(subtrees_[i], value, i == 0);
    }
    return value;
}

} // namespace sluice::reference
