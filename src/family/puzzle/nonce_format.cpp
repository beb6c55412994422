#include "family/puzzle/nonce_format.hpp"

#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace sluice {
namespace {

/// Replaces each range, such as a-z, by its characters. A hyphen at either end stands for itself.
std::string expand_ranges(std::string_view set) {
    std::string symbols;
    for (; !set.empty(); set.remove_prefix(1)) {
        if (set.size() < 3 || set[1] != '-') {
            symbols += set[0];
            continue;
        }
        const int first = static_cast<u8>(set[0]);
        const int last = static_cast<u8>(set[2]);
        if (first > last) {
            throw InputError("nonce",
                             format("the range {} runs backwards", quote(set.substr(0, 3))));
        }
        for (int symbol = first; symbol <= last; ++symbol) {
            symbols += static_cast<char>(symbol);
        }
        set.remove_prefix(2);
    }
    return symbols;
}

/// Returns the set that the user is likely to have meant, if `typed` looks like another notation.
std::optional<std::string> likely_set(std::string_view typed, bool has_ranges) {
    static const std::map<std::string, std::string> classes{
        {"alnum", "a-zA-Z0-9"}, {"alphanumeric", "a-zA-Z0-9"},
        {"alpha", "a-zA-Z"},    {"letters", "a-zA-Z"},
        {"lower", "a-z"},       {"lowercase", "a-z"},
        {"upper", "A-Z"},       {"uppercase", "A-Z"},
        {"digit", "0-9"},       {"digits", "0-9"},
        {"numeric", "0-9"},     {"hex", "0-9a-f"},
        {"xdigit", "0-9a-f"},   {"base64", "A-Za-z0-9+/"},
        {"ascii", "!-~"},       {"print", "!-~"},
        {"printable", "!-~"},   {"\\d", "0-9"},
        {"\\w", "a-zA-Z0-9_"}};
    std::string_view set = typed;
    while (set.size() > 2 && ((set.starts_with('[') && set.ends_with(']')) ||
                              (set.starts_with(':') && set.ends_with(':')))) {
        set = set.substr(1, set.size() - 2);
    }
    if (const auto named = classes.find(lower_case(set)); named != classes.end()) {
        return named->second;
    }
    const auto holds = [&](std::string_view range) {
        return set.find(range) != std::string_view::npos;
    };
    if (holds("A-z")) {
        return std::string(set).replace(set.find("A-z"), 3, "A-Za-z");
    }
    if (holds(",a-") || holds(",A-") || holds(",0-")) {
        std::string joined(set);
        std::erase(joined, ',');
        return joined;
    }
    const bool has_usual_range =
        std::ranges::any_of(std::array{"a-z", "A-Z", "a-f", "A-F", "0-9", "1-9"}, holds);
    return has_usual_range && (!has_ranges || set != typed) ? std::optional(std::string(set))
                                                            : std::nullopt;
}

} // namespace

NonceFormat::NonceFormat(std::string_view name) {
    if (name == "decimal") {
        alphabet_ = to_bytes("0123456789");
    } else if (name == "hex") {
        alphabet_ = to_bytes("0123456789abcdef");
    } else if (name == "le32" || name == "be32" || name == "le64" || name == "be64") {
        alphabet_.resize(256);
        std::iota(alphabet_.begin(), alphabet_.end(), u8{0});
        fixed_digits_ = name.ends_with("32") ? 4 : 8;
        lowest_digit_first_ = name.starts_with("le");
    } else if (name.starts_with("alphabet:") || name.starts_with("chars:")) {
        read_alphabet(name.substr(name.find(':') + 1), name.starts_with("chars:"));
    } else {
        throw InputError("nonce", format("{} is not one of decimal, hex, le32, be32, le64, be64, "
                                         "chars:SET:LENGTH and alphabet:CHARS:LENGTH",
                                         quote(name)));
    }
}

void NonceFormat::read_alphabet(std::string_view description, bool has_ranges) {
    const std::size_t colon = description.rfind(':');
    if (colon == std::string_view::npos) {
        throw InputError("nonce", "an alphabet needs a length, as in chars:a-f:8");
    }
    fixed_digits_ =
        static_cast<unsigned>(parse_integer("nonce", description.substr(colon + 1), 1, max_digits));
    const std::string_view typed = description.substr(0, colon);
    const std::string symbols = has_ranges ? expand_ranges(typed) : std::string(typed);
    std::string advice;
    if (const auto meant = likely_set(typed, has_ranges)) {
        advice =
            format("; if you meant {0}, write chars:{0}:{1}", printable(*meant), fixed_digits_);
        caveat_ = format("the nonce has only the characters {}{}", quote(symbols), advice);
    }
    for (std::size_t i = 0; i < symbols.size(); ++i) {
        const std::string symbol = quote(symbols.substr(i, 1));
        if (symbols[i] < ' ' || symbols[i] > '~') {
            throw InputError("nonce", format("{} in the alphabet is not printable ASCII", symbol));
        }
        if (symbols.find(symbols[i]) != i) {
            throw InputError("nonce", format("{} is in the alphabet twice{}", symbol, advice));
        }
    }
    if (symbols.size() < 2) {
        throw InputError("nonce", "an alphabet needs at least 2 characters");
    }
    alphabet_ = to_bytes(symbols);
}

Count NonceFormat::capacity(unsigned digits) const {
    Count values = 1;
    for (unsigned i = 0; i < digits; ++i) {
        values = std::min(values * alphabet_.size(), all_indices);
    }
    return values;
}

Range NonceFormat::domain() const {
    return {0, fixed_digits_ == 0 ? all_indices : capacity(fixed_digits_)};
}

NonceFormat::Width NonceFormat::width_at(u64 index) const {
    if (fixed_digits_ != 0) {
        return {domain(), fixed_digits_};
    }
    unsigned digits = 1;
    for (u64 rest = index; rest >= alphabet_.size(); rest /= alphabet_.size()) {
        ++digits;
    }
    return {Range::between(digits == 1 ? 0 : capacity(digits - 1), capacity(digits)), digits};
}

Bytes NonceFormat::write(u64 index) const {
    Bytes nonce(width_at(index).digits);
    for (u8& symbol : nonce) {
        symbol = alphabet_[index % alphabet_.size()];
        index /= alphabet_.size();
    }
    if (!lowest_digit_first_) {
        std::ranges::reverse(nonce);
    }
    return nonce;
}

std::string NonceFormat::show(u64 index) const {
    const Bytes nonce = write(index);
    return alphabet_.size() == 256 ? to_hex(nonce) : std::string(nonce.begin(), nonce.end());
}

} // namespace sluice
