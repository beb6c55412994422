// Reads hex and plain integers from text. util/typed.hpp reads the looser forms that people type.
// A function that takes an `option` throws an InputError that names it if the text is invalid.
#pragma once

#include "platform/ints.hpp"
#include "sluice/search.hpp"

#include <string_view>

namespace sluice {

/// Larger numbers are read as this one, which is above every limit, so that they cannot wrap round.
inline constexpr Count too_large_a_number = Count{1} << 100U;

/// Returns the value of a hex digit in either case, or `nullopt` for any other character.
std::optional<u8> hex_digit(char c);

bool has_hex_prefix(std::string_view text);

/// Returns `nullopt` unless `digits` consists of one or more digits in `base`, which is at most 16.
std::optional<Count> read_digits(std::string_view digits, unsigned base);

/// Reads hex as parse_hex does, but allows '?' and an odd length. Returns the digits in lower case.
std::string hex_pattern(const std::string& option, std::string_view text);

/// Reads hex in either case. White space, colons and "0x" may stand before any byte.
Bytes parse_hex(const std::string& option, std::string_view text);

/// Reads exactly 64 hex digits. Padding a shorter value on either side would be a guess.
Digest parse_digest(const std::string& option, std::string_view text);

/// Reads decimal, "0x..." or "2^N", from `min` to `max`. This strict form is for text that a
/// program wrote, such as a checkpoint or a pool's message.
Count parse_integer(const std::string& option, std::string_view text, Count min, Count max);

/// Returns `text` without the white space at its ends.
std::string_view trim(std::string_view text);

/// Changes only ASCII letters.
std::string lower_case(std::string_view text);

/// Returns the trimmed pieces between the separators, including empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Throws InputError, naming `option`, unless `value` is from `lowest` to `highest`.
void require_between(const std::string& option, u64 value, u64 lowest, u64 highest);

} // namespace sluice
