// BLAKE2b (RFC 7693) with a digest of 32 bytes. OpenSSL 3.0 has only the one of 64 bytes.
#pragma once

#include "platform/ints.hpp"
#include "sluice/types.hpp"

#include <span>

namespace sluice::reference {

/// Hashes a message that arrives in pieces. A copy continues from the same point.
class Blake2b256 {
public:
    Blake2b256();
    Blake2b256& update(std::span<const u8> bytes);
    [[nodiscard]] Digest digest() const;

private:
    void compress_pending(bool is_last);

    std::array<u64, 8> state_;
    u64 compressed_bytes_ = 0;
    Bytes pending_; // A full block waits here until it is known not to be the last.
};

} // namespace sluice::reference
