#include "reference/blake2b.hpp"

#include "reference/blake_tables.hpp"
#include "util/bytes.hpp"

#include <algorithm>

namespace sluice::reference {
namespace {

constexpr std::size_t blake2b_block_bytes = 128;

void blake2b_mix(u64& a, u64& b, u64& c, u64& d, u64 x, u64 y) {
    a += b + x;
    d = std::rotr(d ^ a, 32);
    c += d;
    b = std::rotr(b ^ c, 24);
    a += b + y;
    d = std::rotr(d ^ a, 16);
    c += d;
    b = std::rotr(b ^ c, 63);
}

} // namespace

Blake2b256::Blake2b256() : state_(blake_initial_hash) { state_[0] ^= 0x01010000U ^ sizeof(Digest); }

Blake2b256& Blake2b256::update(std::span<const u8> bytes) {
    while (!bytes.empty()) {
        if (pending_.size() == blake2b_block_bytes) {
            compress_pending(false);
        }
        const auto piece =
            bytes.first(std::min(bytes.size(), blake2b_block_bytes - pending_.size()));
        append(pending_, piece);
        bytes = bytes.subspan(piece.size());
    }
    return *this;
}

Digest Blake2b256::digest() const {
    Blake2b256 last = *this;
    last.compress_pending(true);
    Digest digest{};
    std::memcpy(digest.data(), last.state_.data(), digest.size());
    return digest;
}

void Blake2b256::compress_pending(bool is_last) {
    compressed_bytes_ += pending_.size();
    pending_.resize(blake2b_block_bytes);
    std::array<u64, 16> m{};
    std::memcpy(m.data(), pending_.data(), blake2b_block_bytes);
    pending_.clear();

    std::array<u64, 16> v{};
    std::ranges::copy(blake_initial_hash, std::ranges::copy(state_, v.begin()).out);
    v[12] ^= compressed_bytes_;
    v[14] = is_last ? ~v[14] : v[14];
    for (unsigned round = 0; round < 12; ++round) {
        const auto& s = blake_permutations[round % 10];
        blake2b_mix(v[0], v[4], v[8], v[12], m[s[0]], m[s[1]]);
        blake2b_mix(v[1], v[5], v[9], v[13], m[s[2]], m[s[3]]);
        blake2b_mix(v[2], v[6], v[10], v[14], m[s[4]], m[s[5]]);
        blake2b_mix(v[3], v[7], v[11], v[15], m[s[6]], m[s[7]]);
        blake2b_mix(v[0], v[5], v[10], v[15], m[s[8]], m[s[9]]);
        blake2b_mix(v[1], v[6], v[11], v[12], m[s[10]], m[s[11]]);
        blake2b_mix(v[2], v[7], v[8], v[13], m[s[12]], m[s[13]]);
        blake2b_mix(v[3], v[4], v[9], v[14], m[s[14]], m[s[15]]);
    }
    for (std::size_t i = 0; i < state_.size(); ++i) {
        state_[i] ^= v[i] ^ v[8 + i];
    }
}

} // namespace sluice::reference
