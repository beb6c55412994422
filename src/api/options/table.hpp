// A table of options. It describes each option once, for the command line, the configuration file,
// the help and Python alike, and it holds the rules on which options go together.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace sluice::options {

/// What an option's value is. This decides the help's placeholder and the types that Python takes.
enum class Kind : std::uint8_t {
    toggle, ///< It has no value, and is either given or not.
    text,
    name, ///< Text that is interpreted, unlike a password or a path.
    path,
    path_or_buffer, ///< A file of bytes. Python may give those bytes instead.
    text_or_bytes,
    hex, ///< Bytes. Python takes a str only if it starts with "0x", as it might be meant as text.
    hex_text, ///< Hex that nobody would mistake for text, so Python takes any str.
    hex_word, ///< 32 bits, as 8 hex digits.
    count,
    size,
    real,
    time,
    shard,
};

/// Receives a warning about an option whose value is accepted all the same.
using Warn = std::function<void(const std::string& option, const std::string& warning)>;

/// One value that the user gave to an option.
struct Input {
    std::string option;
    std::string text; ///< As on a command line. Python converts its objects to this form.
    Warn warn;
};

/// Where an option's value goes. api/options/fields.hpp makes one for each kind of value.
struct Field {
    Kind kind = Kind::toggle;
    /// Parses the value and stores it in the request. Throws InputError if the value is invalid.
    std::function<void(const Input&)> store;
    std::string default_text{}; ///< For the help. It is empty if there is no default to show.
    bool repeats = false;       ///< Whether the option may be given several times.
};

enum class FrontEnd : std::uint8_t { program, python };

using Names = std::vector<std::string>;

/// One row of a table.
struct Option {
    Option(const char* flag, Field target, std::string_view description);

    // Each of these sets the member of the same meaning, and returns the option for chaining.
    Option& with_letter(char short_flag);
    Option& with_placeholder(const char* word);
    Option& with_default(const char* description);
    Option& excluding(const Names& others);
    Option& needing(const Names& any_of);
    Option& required();
    Option& positional();
    Option& only_in(FrontEnd front_end);

    std::string name; ///< The long flag without its dashes. Python's keyword has '_' for each '-'.
    Field field;
    std::string help;
    std::string placeholder; ///< What the help calls the value. It is empty for a toggle.
    char letter = 0;
    /// Options that cannot be given with this one. It is enough for one of a pair to list the
    /// other.
    Names excludes;
    /// If there are any, one of them must be given too. Without one, an empty value is ignored.
    Names needs;
    bool is_required = false;   ///< It must be given, unless an option that excludes it is.
    std::string waived_by;      ///< It is not required either if this option is given.
    bool is_positional = false; ///< On a command line, its value may also stand without the flag.
    bool is_in_program = true;
    bool is_in_python = true;
};

/// The options under one heading of the help.
struct Group {
    std::string title;
    std::vector<Option> options;
};

/// A table refers to the request that it fills in, so the request must outlive it.
using Table = std::vector<Group>;

/// The values that the user gave, by the option's name. A toggle has one value, of any text.
using Arguments = std::map<std::string, std::vector<std::string>>;

/// Makes each of `options` exclude all the others.
std::vector<Option> exclusive(std::vector<Option> options);

/// Returns the groups of `first`, followed by those of `second`.
Table operator+(Table first, const Table& second);

/// Returns `table` without the options that the front end does not offer.
Table offered_in(FrontEnd front_end, Table table);

/// Returns every option of `table`, in order.
std::vector<const Option*> rows_of(const Table& table);

Names names_in(const Table& table);

/// Returns null if the table has no option of that name.
const Option* find_option(const Table& table, std::string_view name);

bool exclude_each_other(const Option& one, const Option& other);

/// Makes every required option of `table` optional if the option `waiver` is given.
void waive_required(Table& table, const std::string& waiver);

/// Returns an option's name as the front end's users write it: "--zero-bits" or "zero_bits".
std::string spelled_for(FrontEnd front_end, std::string name);

/// Checks that the given options go together, and stores their values in the table's request.
/// Throws InputError, whose message spells any other options for `front_end`.
void read_arguments(const Table& table, const Arguments& given, FrontEnd front_end,
                    const Warn& warn);

} // namespace sluice::options
