#include "core/rule.hpp"

#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sluice {
namespace {

constexpr unsigned long_digest_bits = 8 * sizeof(LongDigest);

LongDigest padded(std::span<const u8> bytes, u8 filler) {
    if (bytes.size() > sizeof(LongDigest)) {
        throw std::logic_error("a digest is longer than a rule can be");
    }
    LongDigest digest{};
    std::fill(std::ranges::copy(bytes, digest.begin()).out, digest.end(), filler);
    return digest;
}

/// Bits are counted from the digest's first.
LongDigest ones_between(unsigned first, unsigned end) {
    LongDigest digest{};
    for (unsigned byte = first / 8; 8 * byte < end; ++byte) {
        const unsigned from_first = 0xffU >> (std::max(first, 8 * byte) - (8 * byte));
        const unsigned from_end = 0xffU >> std::min(end - (8 * byte), 8U);
        digest.at(byte) = static_cast<u8>(from_first & ~from_end);
    }
    return digest;
}

unsigned leading_zeros(const LongDigest& digest) {
    unsigned zeros = 0;
    for (const u8 byte : digest) {
        zeros += static_cast<unsigned>(std::countl_zero(byte));
        if (byte != 0) {
            break;
        }
    }
    return zeros;
}

void require_bits_fit(const char* option, unsigned bits, unsigned digest_bytes) {
    if (bits > 8 * digest_bytes) {
        throw InputError(option,
                         format("{} is more than the digest's {} bits", bits, 8 * digest_bytes));
    }
}

std::string digits_of_pattern(const char* option, std::string_view pattern, unsigned digest_bytes) {
    std::string digits = hex_pattern(option, pattern);
    if (digits.empty() || digits.size() > std::size_t{2} * digest_bytes) {
        throw InputError(option,
                         format("needs 1 to {} digits, not {}", 2 * digest_bytes, digits.size()));
    }
    return digits;
}

Rule with_digits_at(std::size_t first, const std::string& digits) {
    Rule rule;
    for (std::size_t i = first; i < first + digits.size(); ++i) {
        if (const auto digit = hex_digit(digits[i - first])) {
            const unsigned shift = i % 2 == 0 ? 4 : 0;
            rule.want.at(i / 2) |= static_cast<u8>(*digit << shift);
            rule.mask.at(i / 2) |= static_cast<u8>(15U << shift);
        }
    }
    return rule;
}

} // namespace

Rule Rule::at_most(std::span<const u8> target) {
    return {{}, padded({}, 0xff), padded(target, 0xff)};
}

// A digest is at least the target when its complement is at most the target's.
Rule Rule::at_least(std::span<const u8> target) {
    Rule rule = at_most(target);
    for (std::size_t i = 0; i < target.size(); ++i) {
        rule.want[i] = 0xff;
        rule.limit[i] ^= 0xffU;
    }
    return rule;
}

Rule Rule::exactly(std::span<const u8> digest) { return {padded(digest, 0), padded({}, 0xff), {}}; }

Rule Rule::masked(std::span<const u8> bits, std::span<const u8> equals) {
    return {padded(equals, 0), padded(bits, 0), {}};
}

Rule Rule::zero_bits(unsigned bits, unsigned digest_bytes) {
    require_bits_fit("zero-bits", bits, digest_bytes);
    return at_most(ones_between(bits, long_digest_bits));
}

Rule Rule::trailing_zero_bits(unsigned bits, unsigned digest_bytes) {
    require_bits_fit("trailing-zero-bits", bits, digest_bytes);
    return {{}, ones_between((8 * digest_bytes) - bits, 8 * digest_bytes), {}};
}

Rule Rule::match(std::string_view pattern, unsigned digest_bytes) {
    return with_digits_at(0, digits_of_pattern("match", pattern, digest_bytes));
}

Rule Rule::ends_with(std::string_view pattern, unsigned digest_bytes) {
    const std::string digits = digits_of_pattern("ends-with", pattern, digest_bytes);
    return with_digits_at((std::size_t{2} * digest_bytes) - digits.size(), digits);
}

bool Rule::passes(std::span<const u8> digest) const {
    LongDigest value = padded(digest, 0);
    for (std::size_t i = 0; i < value.size(); ++i) {
        value[i] = (value[i] ^ want[i]) & mask[i];
    }
    return value <= limit;
}

double Rule::chance() const {
    // Every rule has either a full mask or a zero limit, so limit + 1 of the masked values pass.
    double passing = 0;
    int masked_bits = 0;
    for (std::size_t i = 0; i < limit.size(); ++i) {
        passing = (passing * 256) + limit[i];
        masked_bits += std::popcount(mask[i]);
    }
    return std::ldexp(passing + 1, -masked_bits);
}

LongDigest Rule::forced_bits() const {
    LongDigest forced = ones_between(0, leading_zeros(limit));
    for (std::size_t i = 0; i < forced.size(); ++i) {
        forced[i] &= mask[i];
    }
    return forced;
}

DigestRule Rule::for_kernels() const {
    DigestRule words{};
    for (std::size_t i = 0; i < RULE_WORDS; ++i) {
        words.want[i] = load_be32(want, 4 * i);
        words.mask[i] = load_be32(mask, 4 * i);
        words.limit[i] = load_be32(limit, 4 * i);
    }
    return words;
}

Digest target_with_zero_bits(unsigned bits) {
    const Rule rule = Rule::zero_bits(bits);
    return to_digest(std::span(rule.limit).first(sizeof(Digest)));
}

Digest to_digest(std::span<const u8> bytes) {
    if (bytes.size() != sizeof(Digest)) {
        throw std::logic_error(format("{} bytes are not a digest of 32", bytes.size()));
    }
    Digest digest{};
    std::ranges::copy(bytes, digest.begin());
    return digest;
}

} // namespace sluice
