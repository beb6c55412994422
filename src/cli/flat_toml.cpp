#include "cli/flat_toml.hpp"

#include "util/parse.hpp"
#include "util/text.hpp"

#include <boost/nowide/utf/utf.hpp>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <map>

namespace sluice::cli {
namespace {

namespace utf = boost::nowide::utf;

constexpr std::string_view key_characters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";

/// Removes `prefix` from the start of `text`, and returns whether it was there.
bool take(std::string_view& text, std::string_view prefix) {
    const bool is_there = text.starts_with(prefix);
    text.remove_prefix(is_there ? prefix.size() : 0);
    return is_there;
}

/// Removes the longest run of `characters` from the start of `text`, and returns it.
std::string_view take_all(std::string_view& text, std::string_view characters) {
    const std::string_view run = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(run.size());
    return run;
}

std::string without_underscores(std::string_view text) {
    std::string rest(text);
    std::erase(rest, '_');
    return rest;
}

/// Reads digits, between which single underscores may stand.
std::optional<Count> grouped_digits(std::string_view text, unsigned base) {
    const bool is_misplaced =
        text.starts_with('_') || text.ends_with('_') || text.find("__") != std::string_view::npos;
    return is_misplaced ? std::nullopt : read_digits(without_underscores(text), base);
}

/// Returns a TOML integer in decimal, or `nullopt` if `word` is not one that fits in 64 bits.
std::optional<std::string> integer_text(std::string_view word) {
    unsigned base = 10;
    bool is_negative = false;
    if (take(word, "0x")) {
        base = 16;
    } else if (take(word, "0o")) {
        base = 8;
    } else if (take(word, "0b")) {
        base = 2;
    } else if (!take(word, "+")) {
        is_negative = take(word, "-");
    }
    const std::optional<Count> size = grouped_digits(word, base);
    const Count limit = Count{std::numeric_limits<std::int64_t>::max()} + (is_negative ? 1 : 0);
    if (!size || *size > limit || (base == 10 && word.size() > 1 && word.starts_with('0'))) {
        return std::nullopt;
    }
    return format("{}{}", is_negative && *size != 0 ? "-" : "", static_cast<u64>(*size));
}

/// Whether `word` has the form of a TOML float.
bool is_real(std::string_view word) {
    const auto take_sign = [&] { return take(word, "+") || take(word, "-"); };
    const auto take_digits = [&] {
        return grouped_digits(take_all(word, "0123456789_"), 10).has_value();
    };
    take_sign();
    if (word == "inf" || word == "nan") {
        return true;
    }
    if (!take(word, "0") && !take_digits()) {
        return false;
    }
    const bool has_fraction = take(word, ".");
    if (has_fraction && !take_digits()) {
        return false;
    }
    if (take(word, "e") || take(word, "E")) {
        take_sign();
        return take_digits() && word.empty();
    }
    return has_fraction && word.empty();
}

ConfigValue value_of_word(std::string_view word) {
    using Type = ConfigValue::Type;
    const std::string as_written(word);
    if (word == "true" || word == "false") {
        return {Type::boolean, as_written, as_written};
    }
    if (const std::optional<std::string> integer = integer_text(word)) {
        return {Type::integer, *integer, as_written};
    }
    if (is_real(word)) {
        const double real = std::strtod(without_underscores(word).c_str(), nullptr);
        return {Type::real, format("{}", real), as_written};
    }
    return {};
}

class TomlReader {
public:
    explicit TomlReader(std::string_view text) : rest_(text), line_start_(text) {}

    std::vector<ConfigEntry> read_entries() {
        std::map<std::string, ConfigEntry> by_key;
        for (skip_blank_lines(); !rest_.empty(); skip_blank_lines()) {
            const ConfigEntry entry = read_entry();
            require(by_key.emplace(entry.key, entry).second, "an earlier line has this key too");
            skip_spaces_and_comment();
            require(rest_.empty() || take_newline(), "expected the end of the line");
        }
        std::vector<ConfigEntry> entries;
        std::ranges::transform(by_key, std::back_inserter(entries),
                               [](const auto& pair) { return pair.second; });
        return entries;
    }

private:
    void require(bool condition, std::string_view why) const {
        if (!condition) {
            throw TomlError(format("line {}, column {} ({})", line_,
                                   line_start_.size() - rest_.size() + 1, why));
        }
    }

    [[nodiscard]] bool is_at_quote() const {
        return rest_.starts_with('"') || rest_.starts_with('\'');
    }

    [[nodiscard]] bool is_at_end_of_line() const {
        return rest_.empty() || rest_.starts_with('\n') || rest_.starts_with("\r\n");
    }

    bool take_newline() {
        if (!take(rest_, "\n") && !take(rest_, "\r\n")) {
            return false;
        }
        ++line_;
        line_start_ = rest_;
        return true;
    }

    /// Takes one character of a string or a comment.
    std::string_view take_character() {
        const auto* end = rest_.begin();
        const utf::code_point code = utf::utf_traits<char>::decode(end, rest_.end());
        require(utf::is_valid_codepoint(code), "a byte is not UTF-8");
        require(code == '\t' || (code >= ' ' && code != 0x7f), "there is a control character");
        const std::string_view character(rest_.begin(), end);
        rest_.remove_prefix(character.size());
        return character;
    }

    void skip_spaces() { take_all(rest_, " \t"); }

    void skip_spaces_and_comment() {
        skip_spaces();
        if (take(rest_, "#")) {
            while (!is_at_end_of_line()) {
                take_character();
            }
        }
    }

    void skip_blank_lines() {
        skip_spaces_and_comment();
        while (take_newline()) {
            skip_spaces_and_comment();
        }
    }

    ConfigEntry read_entry() {
        ConfigEntry entry{.key = {}, .line = line_, .is_list = false, .values = {}};
        if (is_at_quote()) {
            entry.key = read_string(1);
        } else {
            entry.key = take_all(rest_, key_characters);
            require(!entry.key.empty(),
                    rest_.starts_with('[') ? "a config has no sections" : "expected a key");
        }
        skip_spaces();
        require(take(rest_, "="), "expected =");
        skip_spaces();
        entry.is_list = take(rest_, "[");
        entry.values = entry.is_list ? read_list() : std::vector{read_value()};
        return entry;
    }

    std::vector<ConfigValue> read_list() {
        std::vector<ConfigValue> values;
        for (skip_blank_lines(); !take(rest_, "]"); skip_blank_lines()) {
            values.push_back(read_value());
            skip_blank_lines();
            require(take(rest_, ",") || rest_.starts_with(']'), "expected a comma or ]");
        }
        return values;
    }

    ConfigValue read_value() {
        if (is_at_quote()) {
            const bool is_multiline = rest_.starts_with(R"(""")") || rest_.starts_with("'''");
            const std::string text = read_string(is_multiline ? 3 : 1);
            return {ConfigValue::Type::string, text, text};
        }
        const std::string_view word = take_all(rest_, std::string(key_characters) + "+.:");
        require(!word.empty(), "expected a value");
        return value_of_word(word);
    }

    /// Reads a string that has `quote_count` quotes at each end.
    std::string read_string(std::size_t quote_count) {
        const std::string quotes(quote_count, rest_.front());
        const bool is_multiline = quote_count > 1;
        take(rest_, quotes);
        if (is_multiline) {
            take_newline();
        }
        std::string text;
        while (!take(rest_, quotes)) {
            if (is_multiline && take_newline()) {
                text += '\n';
            } else if (quotes.front() == '"' && take(rest_, "\\")) {
                text += read_escape(is_multiline);
            } else {
                require(!is_at_end_of_line(), "a closing quote is missing");
                text += take_character();
            }
        }
        // A multi-line string may itself end with one or two quotes.
        for (int i = 0; is_multiline && i < 2 && take(rest_, quotes.substr(0, 1)); ++i) {
            text += quotes.front();
        }
        return text;
    }

    /// Reads what follows a backslash, and returns what it stands for.
    std::string read_escape(bool is_multiline) {
        constexpr std::string_view letters = "btnfr\"\\";
        constexpr std::string_view meanings = "\b\t\n\f\r\"\\";
        for (std::size_t i = 0; i < letters.size(); ++i) {
            if (take(rest_, letters.substr(i, 1))) {
                return {meanings[i]};
            }
        }
        if (take(rest_, "u")) {
            return read_code_point(4);
        }
        if (take(rest_, "U")) {
            return read_code_point(8);
        }
        // A backslash at the end of a line removes the white space that follows it.
        skip_spaces();
        require(is_multiline && take_newline(), unknown_escape);
        skip_spaces();
        while (take_newline()) {
            skip_spaces();
        }
        return {};
    }

    std::string read_code_point(std::size_t digits) {
        const auto code = static_cast<utf::code_point>(
            read_digits(rest_.substr(0, digits), 16).value_or(utf::illegal));
        require(rest_.size() >= digits && utf::is_valid_codepoint(code), unknown_escape);
        rest_.remove_prefix(digits);
        std::string text;
        utf::utf_traits<char>::encode(code, std::back_inserter(text));
        return text;
    }

    static constexpr std::string_view unknown_escape =
        "this escape is unknown; a backslash needs single quotes round the text";

    std::string_view rest_;
    std::string_view line_start_; ///< The text from the start of the current line on.
    std::size_t line_ = 1;
};

} // namespace

std::vector<ConfigEntry> parse_flat_toml(std::string_view text) {
    return TomlReader(text).read_entries();
}

} // namespace sluice::cli
