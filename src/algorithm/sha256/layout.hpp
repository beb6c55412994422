// Lays a message out for the SHA-256 kernels, and does the work that no nonce changes.
#pragma once

#include "core/nonce_format.hpp"
#include "core/plan.hpp"
#include "core/rule.hpp"

#include <memory>

namespace sluice::sha256 {

#include "algorithm/sha256/constants.h"

/// prefix + nonce + suffix, and how it is hashed.
struct Message {
    Bytes prefix;
    NonceFormat nonce;
    Bytes suffix;
    bool twice = false;
    bool is_header = false; ///< Hashed twice, with its digest shown last byte first.
};

/// The message for all nonces of one length.
struct Layout {
    Range range;
    Sha256Constants constants{};
    unsigned inner_words = 1; ///< Words that the inner digits touch: 1 or 2.
    Dataset tail;
};

class Layouts {
public:
    /// Hashes the prefix's whole blocks.
    explicit Layouts(std::shared_ptr<const Message> message);

    /// Costs the same whatever the lengths of the prefix and suffix.
    [[nodiscard]] Layout at(u64 index, const Rule& rule) const;

private:
    std::shared_ptr<const Message> message_;
    std::array<u32, 8> midstate_{};
    u64 serial_; // Tells this message's datasets from another's.
};

} // namespace sluice::sha256
