#include "api/puzzle_rule.hpp"

#include "util/text.hpp"

namespace sluice {
namespace {

struct RuleOf {
    unsigned digest_bytes;

    Rule operator()(const ZeroBits& rule) const { return Rule::zero_bits(rule.bits, digest_bytes); }
    Rule operator()(const Target& rule) const { return Rule::at_most(whole("target", rule.value)); }
    Rule operator()(const Match& rule) const { return Rule::match(rule.pattern, digest_bytes); }
    Rule operator()(const Best& /*rule*/) const { return Rule::zero_bits(0); }
    Rule operator()(const EndsWith& rule) const {
        return Rule::ends_with(rule.pattern, digest_bytes);
    }
    Rule operator()(const TrailingZeroBits& rule) const {
        return Rule::trailing_zero_bits(rule.bits, digest_bytes);
    }
    Rule operator()(const AtLeast& rule) const {
        return Rule::at_least(whole("at-least", rule.value));
    }

    Rule operator()(const BitMask& rule) const {
        const std::span<const u8> mask = whole("bit-mask", rule.mask);
        const std::span<const u8> equals = whole("equals", rule.equals);
        for (std::size_t i = 0; i < mask.size(); ++i) {
            if ((equals[i] & ~mask[i]) != 0) {
                throw InputError("equals", format("has a bit outside the mask, in byte {}", i + 1));
            }
        }
        return Rule::masked(mask, equals);
    }

    /// Padding a shorter value on either side would be a guess.
    [[nodiscard]] std::span<const u8> whole(const char* option, const Bytes& value) const {
        if (value.size() != digest_bytes) {
            throw InputError(
                option, format("needs {} hex digits, not {}", 2 * digest_bytes, 2 * value.size()));
        }
        return value;
    }
};

} // namespace

Rule rule_of(const Puzzle& puzzle, unsigned digest_bytes) {
    return std::visit(RuleOf{digest_bytes}, puzzle.rule);
}

} // namespace sluice
