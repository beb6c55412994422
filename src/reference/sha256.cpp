#include "reference/sha256.hpp"

#include "reference/sha256_parts.hpp"

namespace sluice::reference {

Sha256::Sha256() : hash_(sha2::initial_hash) {}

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
    return sha2::to_bytes(Sha256(*this).update(sha2::padding(length_)).hash_);
}

void Sha256::compress() {
    const auto w = sha2::schedule(block_);
    auto working = hash_;
    for (std::size_t t = 0; t < 64; ++t) {
        const auto [a, b, c, d, e, f, g, h] = working;
        const u32 t1 = h + sha2::sum1(e) + sha2::choose(e, f, g) + sha2::round_constants[t] + w[t];
        const u32 t2 = sha2::sum0(a) + sha2::majority(a, b, c);
        working = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    for (std::size_t i = 0; i < hash_.size(); ++i) {
        hash_[i] += working[i];
    }
}

Digest sha256(std::span<const u8> message) { return Sha256().update(message).digest(); }

Digest sha256d(std::span<const u8> message) { return sha256(sha256(message)); }

} // namespace sluice::reference
