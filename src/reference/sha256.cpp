#include "reference/sha256.hpp"

#include "core/bytes.hpp"

#include <bit>

namespace sluice::reference {
namespace {

using std::rotr;

/// The first 32 fraction bits of the `degree`th roots of the first N primes (sections 4.2.2 and
/// 5.3.3). Deriving them means that a slip in the kernels' tables cannot be shared.
template <std::size_t N> constexpr std::array<u32, N> prime_root_fractions(unsigned degree) {
    std::array<u32, N> fractions{};
    unsigned prime = 1;
    for (u32& fraction : fractions) {
        for (unsigned divisor = 0; divisor != prime;) {
            ++prime;
            for (divisor = 2; prime % divisor != 0; ++divisor) {
            }
        }
        u64 root = 0; // Scaled by 2^32.
        for (u64 bit = u64{1} << 35U; bit != 0; bit >>= 1U) {
            Count power = 1;
            for (unsigned i = 0; i < degree; ++i) {
                power *= root | bit;
            }
            root |= power <= Count{prime} << (32 * degree) ? bit : 0;
        }
        fraction = static_cast<u32>(root);
    }
    return fractions;
}

constexpr auto initial_hash = prime_root_fractions<8>(2);
constexpr auto round_constants = prime_root_fractions<64>(3);

} // namespace

Sha256::Sha256() : hash_(initial_hash) {}

Sha256& Sha256::update(std::span<const u8> bytes) {
    for (const u8 byte : bytes) {
        block_[length_ % 64] = byte;
        if (++length_ % 64 == 0) {
            compress();
        }
    }
    return *this;
}

Digest Sha256::digest() const {
    Bytes padding(1 + ((119 - (length_ % 64)) % 64));
    padding[0] = 0x80;
    for (unsigned i = 0; i < 8; ++i) {
        padding.push_back(static_cast<u8>((length_ * 8) >> (56 - (8 * i))));
    }
    const auto hash = Sha256(*this).update(padding).hash_;
    Digest digest{};
    for (std::size_t i = 0; i < digest.size(); ++i) {
        digest[i] = static_cast<u8>(hash[i / 4] >> (24 - (8 * (i % 4))));
    }
    return digest;
}

void Sha256::compress() {
    std::array<u32, 64> w{};
    for (std::size_t t = 0; t < 16; ++t) {
        w[t] = load_be32(block_, 4 * t);
    }
    for (std::size_t t = 16; t < 64; ++t) {
        const u32 sigma0 = rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ (w[t - 15] >> 3U);
        const u32 sigma1 = rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ (w[t - 2] >> 10U);
        w[t] = sigma1 + w[t - 7] + sigma0 + w[t - 16];
    }
    auto working = hash_;
    for (std::size_t t = 0; t < 64; ++t) {
        const auto [a, b, c, d, e, f, g, h] = working;
        const u32 t1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) +
                       round_constants[t] + w[t];
        const u32 t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        working = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    for (std::size_t i = 0; i < hash_.size(); ++i) {
        hash_[i] += working[i];
    }
}

Digest sha256(std::span<const u8> message) { return Sha256().update(message).digest(); }

Digest sha256d(std::span<const u8> message) { return sha256(sha256(message)); }

} // namespace sluice::reference
