#include "util/parse.hpp"

#include "util/text.hpp"

#include <algorithm>

namespace sluice {
namespace {

/// The groups of digits in hex text. A group ends at white space, a colon or the next "0x".
std::vector<std::string_view> hex_groups(std::string_view text) {
    std::vector<std::string_view> groups;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool is_prefix = has_hex_prefix(text.substr(at));
        if (is_prefix || std::string_view(" \t\r\n:").find(text[at]) != std::string_view::npos) {
            groups.push_back(text.substr(start, at - start));
            at += is_prefix ? 1 : 0;
            start = at + 1;
        }
    }
    groups.push_back(text.substr(start));
    return groups;
}

/// The value of `c`, which must refer to a character of `text`, so that an error can give its
/// place.
u8 digit_in(const std::string& option, std::string_view text, const char& c) {
    if (const auto digit = hex_digit(c)) {
        return *digit;
    }
    throw InputError(option, format("{} at character {} is not a hex digit", quote({&c, 1}),
                                    &c - text.data() + 1));
}

std::optional<Count> read_integer(std::string_view text) {
    if (has_hex_prefix(text)) {
        return read_digits(text.substr(2), 16);
    }
    if (!text.starts_with("2^")) {
        return read_digits(text, 10);
    }
    const auto exponent = read_digits(text.substr(2), 10);
    return exponent ? std::optional(Count{1} << std::min<Count>(*exponent, 100)) : std::nullopt;
}

} // namespace

std::optional<u8> hex_digit(char c) {
    if (c >= '0' && c <= '9') {
        return static_cast<u8>(c - '0');
    }
    if (c >= 'a' && c <= 'f') {
        return static_cast<u8>(c - 'a' + 10);
    }
    if (c >= 'A' && c <= 'F') {
        return static_cast<u8>(c - 'A' + 10);
    }
    return std::nullopt;
}

bool has_hex_prefix(std::string_view text) {
    return text.starts_with("0x") || text.starts_with("0X");
}

std::optional<Count> read_digits(std::string_view digits, unsigned base) {
    Count value = 0;
    for (const char c : digits) {
        const auto digit = hex_digit(c);
        if (!digit || *digit >= base) {
            return std::nullopt;
        }
        value = std::min((value * base) + *digit, too_large_a_number);
    }
    return digits.empty() ? std::nullopt : std::optional(value);
}

std::string hex_pattern(const std::string& option, std::string_view text) {
    std::string pattern;
    for (const std::string_view group : hex_groups(text)) {
        for (const char& c : group) {
            pattern += c == '?' ? c : "0123456789abcdef"[digit_in(option, text, c)];
        }
    }
    return pattern;
}

Bytes parse_hex(const std::string& option, std::string_view text) {
    Bytes bytes;
    for (const std::string_view group : hex_groups(text)) {
        for (std::size_t i = 0; i < group.size(); i += 2) {
            const u8 high = digit_in(option, text, group[i]);
            if (i + 1 == group.size()) {
                throw InputError(option, format("{} has an odd number of hex digits ({})",
                                                quote(group), group.size()));
            }
            bytes.push_back(static_cast<u8>((high * 16) + digit_in(option, text, group[i + 1])));
        }
    }
    return bytes;
}

Digest parse_digest(const std::string& option, std::string_view text) {
    const Bytes bytes = parse_hex(option, text);
    Digest digest{};
    if (bytes.size() != digest.size()) {
        throw InputError(option, format("needs 64 hex digits, not {}", bytes.size() * 2));
    }
    std::ranges::copy(bytes, digest.begin());
    return digest;
}

Count parse_integer(const std::string& option, std::string_view text, Count min, Count max) {
    const auto value = read_integer(trim(text));
    if (trim(text).starts_with('-') && read_integer(trim(text).substr(1))) {
        throw InputError(option, format("{} is negative", quote(text)));
    }
    if (!value) {
        throw InputError(
            option, format("{} is not a whole number; write decimal, 0x... or 2^N", quote(text)));
    }
    if (*value < min || *value > max) {
        throw InputError(option, format("{} is not between {} and {}", quote(text), to_string(min),
                                        to_string(max)));
    }
    return *value;
}

void require_between(const std::string& option, u64 value, u64 lowest, u64 highest) {
    if (value < lowest || value > highest) {
        throw InputError(option, format("{} is not between {} and {}", value, lowest, highest));
    }
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view white_space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
    return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t at = 0; at <= text.size();) {
        const std::size_t end = std::min(text.find(separator, at), text.size());
        pieces.push_back(trim(text.substr(at, end - at)));
        at = end + 1;
    }
    return pieces;
}

} // namespace sluice
