#include "cli/config.hpp"

#include "cli/flat_toml.hpp"
#include "util/input_file.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::cli {
namespace {

constexpr std::string_view config_version = "1";
constexpr std::size_t max_config_bytes = std::size_t{1} << 20U;

/// Whether the text opens a JSON object. xmrig and others allow comments before it.
bool looks_like_json(std::string_view text) {
    text = trim(text);
    return text.starts_with('{') || text.starts_with("//") || text.starts_with("/*");
}

std::vector<ConfigEntry> read_config_file(const std::string& path) {
    const auto refusal = [&](std::string_view reason) {
        return InputError("config", format("{} {}", quote(path), reason));
    };
    const std::string contents = read_input("config", path, max_config_bytes);
    const std::string_view text = utf8_text("config", contents, quote(path));
    if (looks_like_json(text)) {
        throw refusal(R"(is JSON, but sluice reads TOML. Write one flag on each line, such as:
  algorithm = "kawpow"
  url = "stratum+tcp://pool.example:3333"
  user = "WALLET.rig"
  pass = "x")");
    }
    try {
        return parse_flat_toml(text);
    } catch (const TomlError& error) {
        throw refusal(format("is not valid at {}; each line must be flag = value in TOML and "
                             "UTF-8, with text in straight quotes",
                             error.what()));
    }
}

/// Whether a number is only a string of characters to the flag, as 1234.50 is to a password.
bool keeps_spelling(const Option& flag) {
    using enum options::Kind;
    const options::Kind kind = flag.field.kind;
    return kind == text || kind == path || kind == hex;
}

/// Returns the values of `entry` as a command line would give them. `where` starts any error.
std::vector<std::string> values_for(const Option& flag, const ConfigEntry& entry,
                                    const std::string& where) {
    using Type = ConfigValue::Type;
    const bool is_toggle = flag.field.kind == options::Kind::toggle;
    const auto fits = [&](const ConfigValue& value) {
        return value.type != Type::other && (value.type == Type::boolean) == is_toggle;
    };
    if ((entry.is_list && !flag.field.repeats) || !std::ranges::all_of(entry.values, fits)) {
        const char* wanted = flag.field.repeats ? "a string in quotes, or a list of them"
                                                : "a number, or a string in quotes";
        throw InputError("config",
                         format("{} must be {}", where, is_toggle ? "true or false" : wanted));
    }
    std::vector<std::string> values;
    for (const ConfigValue& value : entry.values) {
        if (!is_toggle || value.text == "true") {
            values.push_back(keeps_spelling(flag) ? value.as_written : value.text);
        }
    }
    return values;
}

bool is_overridden(const Option& flag, const Arguments& given, const Table& flags) {
    return std::ranges::any_of(rows_of(flags), [&](const Option* other) {
        return given.contains(other->name) && (other == &flag || exclude_each_other(flag, *other));
    });
}

} // namespace

std::vector<std::string> add_config(Arguments& given, const Table& flags) {
    const std::string path = given.at("config").back();
    Arguments from_file;
    std::vector<std::string> warnings;
    for (const ConfigEntry& entry : read_config_file(path)) {
        const std::string where =
            format("{} line {}: {}", quote(path), entry.line, quote(entry.key));
        if (entry.key == "version") {
            if (entry.is_list || entry.values.front().type != ConfigValue::Type::integer ||
                entry.values.front().text != config_version) {
                throw InputError("config", format("{} must be {}", where, config_version));
            }
            continue;
        }
        std::string name = entry.key;
        std::ranges::replace(name, '_', '-');
        const Option* flag = name == "config" ? nullptr : find_option(flags, name);
        if (flag == nullptr) {
            throw InputError("config", where + " is not a flag of this command (see --help)");
        }
        const std::vector<std::string> values = values_for(*flag, entry, where);
        if (!values.empty() && !is_overridden(*flag, given, flags)) {
            if (!from_file.insert_or_assign(name, values).second) {
                warnings.push_back(where + " overrides the same key in another spelling");
            }
            if (flag->field.kind == options::Kind::path &&
                std::ranges::any_of(values, has_control_character)) {
                warnings.push_back(
                    where +
                    " has a control character; a path with backslashes needs single quotes");
            }
        }
    }
    given.merge(from_file);
    return warnings;
}

} // namespace sluice::cli
