#include "algorithm/create2/address_rule.hpp"

#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sluice::create2 {
namespace {

constexpr unsigned address_digits = 2 * ADDRESS_BYTES;
constexpr unsigned hook_flag_bits = 14;

/// Digits are counted from the first that is printed.
unsigned digit_at(std::span<const u8> bytes, std::size_t number) {
    return (bytes[number / 2] >> (number % 2 == 0 ? 4U : 0U)) & 15U;
}

/// Makes `rule` fix the bits under `mask` of one digit. Throws if it has fixed them otherwise.
void fix_digit(Rule& rule, const char* option, std::size_t number, unsigned value,
               unsigned mask = 15) {
    if (((digit_at(rule.want, number) ^ value) & digit_at(rule.mask, number) & mask) != 0) {
        throw InputError(option,
                         format("contradicts another rule at digit {} of the address", number + 1));
    }
    const unsigned shift = number % 2 == 0 ? 4 : 0;
    rule.want.at(number / 2) |= static_cast<u8>((value & mask) << shift);
    rule.mask.at(number / 2) |= static_cast<u8>(mask << shift);
}

enum class Place : u8 { start, end, whole };

void add_pattern(AddressRule& rule, const char* option, std::string_view text, Place place,
                 bool is_case_sensitive) {
    text = trim(text);
    // In a whole pattern, "0X" may also be a zero and a digit that can be anything.
    if (has_hex_prefix(text) &&
        (place != Place::whole || text.size() > address_digits || text[1] == 'x')) {
        text.remove_prefix(2);
    }
    if (place == Place::whole ? text.size() != address_digits
                              : text.empty() || text.size() > address_digits) {
        throw InputError(option, format("needs {}40 digits, not {}",
                                        place == Place::whole ? "" : "1 to ", text.size()));
    }
    std::size_t number = place == Place::end ? address_digits - text.size() : 0;
    for (const char& symbol : text) {
        if (const auto digit = hex_digit(symbol)) {
            fix_digit(rule.pattern, option, number, *digit);
            if (is_case_sensitive && *digit >= 10) {
                fix_digit(rule.letter_case, option, number, symbol < 'a' ? 8 : 0, 8);
            }
        } else if (symbol != '?' && (symbol != 'X' || place != Place::whole)) {
            throw InputError(option,
                             format("{} is not a hex digit; an address has only 0 to 9 and a to f",
                                    quote({&symbol, 1})));
        }
        ++number;
    }
}

void add_hook_flags(Rule& pattern, unsigned flags) {
    constexpr unsigned all = (1U << hook_flag_bits) - 1;
    if (flags > all) {
        throw InputError("hook-flags",
                         format("{:#x} has more than {} bits", flags, hook_flag_bits));
    }
    for (unsigned i = 0; i < 4; ++i) {
        fix_digit(pattern, "hook-flags", address_digits - 1 - i, (flags >> (4 * i)) & 15U,
                  (all >> (4 * i)) & 15U);
    }
}

unsigned at_most_of(const char* option, std::optional<unsigned> count, unsigned limit) {
    if (count > limit) {
        throw InputError(option,
                         format("is {}, but an address has only {}", count.value_or(0), limit));
    }
    return count.value_or(0);
}

/// Returns, for each byte or digit, the chance that it is zero in an address that fits `pattern`.
std::vector<double> chances_of_zero(const Rule& pattern, unsigned digits_each) {
    std::vector<double> chances(address_digits / digits_each, 1);
    for (unsigned i = 0; i < address_digits; ++i) {
        const int free_bits = 4 - std::popcount(digit_at(pattern.mask, i));
        chances[i / digits_each] *= digit_at(pattern.want, i) == 0 ? std::ldexp(1, -free_bits) : 0;
    }
    return chances;
}

/// Returns the chance that at least `count` of some independent events happen.
double chance_of_at_least(unsigned count, const std::vector<double>& chances) {
    std::vector<double> at_least(count + 1);
    at_least[0] = 1;
    for (const double chance : chances) {
        for (std::size_t n = count; n > 0; --n) {
            at_least[n] += chance * (at_least[n - 1] - at_least[n]);
        }
    }
    return at_least[count];
}

} // namespace

AddressRule AddressRule::of(const Create2& request) {
    AddressRule rule;
    for (const auto& [option, pattern, place] :
         {std::tuple("starts-with", request.starts_with, Place::start),
          std::tuple("ends-with", request.ends_with, Place::end),
          std::tuple("matching", request.matching, Place::whole)}) {
        if (pattern) {
            add_pattern(rule, option, *pattern, place, request.case_sensitive);
        }
    }
    if (request.hook_flags) {
        add_hook_flags(rule.pattern, *request.hook_flags);
    }
    const unsigned leading =
        at_most_of("leading-zero-bytes", request.leading_zero_bytes, ADDRESS_BYTES);
    const unsigned anywhere = at_most_of("zero-bytes", request.zero_bytes, ADDRESS_BYTES);
    rule.zero_digits = at_most_of("zero-digits", request.zero_digits, address_digits);
    if (!request.either) {
        rule.zero_bytes = anywhere;
        for (unsigned i = 0; i < 2 * leading; ++i) {
            fix_digit(rule.pattern, "leading-zero-bytes", i, 0);
        }
    } else if (request.leading_zero_bytes && request.zero_bytes) {
        rule.either_leading_bytes = leading;
        rule.either_zero_bytes = anywhere;
    } else {
        throw InputError("either",
                         "needs both a number of leading zero bytes and one of zero bytes");
    }
    if (rule.chance() == 0) {
        const bool is_digits =
            chance_of_at_least(rule.zero_digits, chances_of_zero(rule.pattern, 1)) == 0;
        throw InputError(is_digits ? "zero-digits" : "zero-bytes",
                         "is more than the other rules leave room for");
    }
    return rule;
}

AddressRule AddressRule::exactly(const Address& address) {
    return {.pattern = Rule::exactly(address),
            .limit = Rule::at_most(address),
            .letter_case = Rule::exactly(reference::checksum_of(address)),
            .zero_bytes = zero_bytes_in(address),
            .zero_digits = zero_digits_in(address)};
}

bool AddressRule::passes(const Address& address) const {
    const auto leading =
        std::ranges::find_if(address, [](u8 byte) { return byte != 0; }) - address.begin();
    return pattern.passes(address) && limit.passes(address) &&
           zero_bytes_in(address) >= zero_bytes && zero_digits_in(address) >= zero_digits &&
           (std::cmp_greater_equal(leading, either_leading_bytes) ||
            zero_bytes_in(address) >= either_zero_bytes) &&
           letter_case.passes(reference::checksum_of(address));
}

double AddressRule::chance() const {
    const std::vector<double> bytes = chances_of_zero(pattern, 2);
    const double of_leading = std::accumulate(bytes.begin(), bytes.begin() + either_leading_bytes,
                                              1.0, std::multiplies());
    // The addresses that meet both halves of `either` must count only once.
    std::vector<double> given_leading = bytes;
    std::fill_n(given_leading.begin(), either_leading_bytes, 1);
    const double of_either =
        chance_of_at_least(either_zero_bytes, bytes) +
        (of_leading * (1 - chance_of_at_least(either_zero_bytes, given_leading)));
    return pattern.chance() * letter_case.chance() *
           std::min({of_either, chance_of_at_least(zero_bytes, bytes),
                     chance_of_at_least(zero_digits, chances_of_zero(pattern, 1))});
}

// Up to the first 1 that the pattern leaves free, a lower address has the same bits. The pattern
// fixes those too, so that the early test and chance() know of them.
AddressRule AddressRule::at_most(const Address& highest) const {
    AddressRule rule = *this;
    rule.limit = Rule::at_most(highest);
    for (unsigned bit = 0; bit < 8 * ADDRESS_BYTES; ++bit) {
        const auto mask = static_cast<u8>(0x80U >> (bit % 8));
        if ((highest.at(bit / 8) & ~pattern.mask.at(bit / 8) & mask) != 0) {
            break;
        }
        rule.pattern.mask.at(bit / 8) |= mask;
    }
    return rule;
}

void AddressRule::write(SaltConstants& constants) const {
    const auto write_lanes = [](const LongDigest& address, std::span<u64, 4> lanes) {
        Digest digest{};
        std::copy_n(address.begin(), ADDRESS_BYTES, digest.begin() + ADDRESS_OFFSET);
        std::memcpy(lanes.data(), digest.data(), digest.size());
    };
    write_lanes(pattern.want, constants.early_want);
    write_lanes(pattern.mask, constants.early_mask);
    constants.early_zero_bytes =
        std::max(zero_bytes, std::min(either_leading_bytes, either_zero_bytes));
    constants.test = {pattern.for_kernels(),
                      limit.for_kernels(),
                      letter_case.for_kernels(),
                      letter_case.mask != LongDigest{} ? 1U : 0U,
                      zero_bytes,
                      zero_digits,
                      either_leading_bytes,
                      either_zero_bytes};
}

unsigned zero_bytes_in(const Address& address) {
    return static_cast<unsigned>(std::ranges::count(address, 0));
}

unsigned zero_digits_in(const Address& address) {
    return static_cast<unsigned>(std::ranges::count(to_hex(address), '0'));
}

} // namespace sluice::create2
