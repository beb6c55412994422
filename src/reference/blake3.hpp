// BLAKE3 with no key.
#pragma once

#include "platform/ints.hpp"
#include "sluice/types.hpp"

#include <span>

namespace sluice::reference {

/// Hashes a message that arrives in pieces. A copy continues from the same point.
class Blake3 {
public:
    using ChainingValue = std::array<u32, 8>;
    using Output = std::array<u32, 16>;

    Blake3& update(std::span<const u8> bytes);
    [[nodiscard]] Digest digest() const;
    /// Returns the first 64 bytes of the extended output, as little-endian words.
    [[nodiscard]] Output extended() const;

private:
    u64 chunks_ = 0;                      // The number of chunks before the pending one.
    std::vector<ChainingValue> subtrees_; // Those chunks as complete subtrees, largest first.
    Bytes pending_;                       // A full chunk waits here until more bytes arrive.
};

} // namespace sluice::reference
