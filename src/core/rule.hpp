// The test that a digest must pass.
#pragma once

#include "core/digest_rule.kernel.h"
#include "platform/ints.hpp"
#include "sluice/search.hpp"
#include "sluice/types.hpp"

#include <span>
#include <string_view>

namespace sluice {

/// A digest of any hash. One that is shorter than 64 bytes is followed by zeros.
using LongDigest = std::array<u8, std::size_t{4} * RULE_WORDS>;

/// A digest passes when (digest ^ want) & mask is at most limit. Targets, patterns and planted
/// answers all fit this one form, so one kernel serves them all.
///
/// A function that takes `digest_bytes` throws InputError if its other argument is malformed, or
/// does not fit a digest of that size.
struct Rule {
    LongDigest want{};
    LongDigest mask{};
    LongDigest limit{};

    // The arguments of these four are as long as the digest.
    static Rule at_most(std::span<const u8> target);
    static Rule at_least(std::span<const u8> target);
    static Rule exactly(std::span<const u8> digest);
    /// The digest's bits under `bits` are those of `equals`, which has no others.
    static Rule masked(std::span<const u8> bits, std::span<const u8> equals);

    static Rule zero_bits(unsigned bits, unsigned digest_bytes = 32);
    static Rule trailing_zero_bits(unsigned bits, unsigned digest_bytes);

    // The digest starts or ends with these hex digits, where '?' matches any digit.
    static Rule match(std::string_view pattern, unsigned digest_bytes = 32);
    static Rule ends_with(std::string_view pattern, unsigned digest_bytes);

    [[nodiscard]] bool passes(std::span<const u8> digest) const;

    /// The fraction of random digests that pass.
    [[nodiscard]] double chance() const;

    /// Returns the bits that equal `want` in every digest that passes. Kernels test them first, as
    /// a cheap way to reject most digests.
    [[nodiscard]] LongDigest forced_bits() const;

    /// Returns the rule as big-endian words, the form that kernels read.
    [[nodiscard]] DigestRule for_kernels() const;
};

/// Returns the highest 32-byte target that starts with `bits` zero bits. Throws InputError if that
/// is more than 256.
Digest target_with_zero_bits(unsigned bits);

/// Returns `bytes`, of which there must be exactly 32.
Digest to_digest(std::span<const u8> bytes);

} // namespace sluice
