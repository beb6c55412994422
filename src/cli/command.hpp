// A command, described as data. Only command_line.cpp knows the library that parses flags.
#pragma once

#include "sluice/sluice.hpp"

#include <string>
#include <vector>

namespace sluice::cli {

enum class Exit : std::uint8_t {
    done = 0,
    nothing_found = 1,
    bad_input = 2,
    device_failed = 3,
    interrupted = 130,
};

struct Flag {
    std::string name;  ///< Without its dashes.
    std::string value; ///< What the help calls its value; empty for a switch.
    std::string help;
    char letter = 0;
    bool repeats = false;
    bool is_positional = false; ///< Its value may also stand alone.
};

struct FlagGroup {
    std::string title;
    std::vector<Flag> flags;
};

/// The flags that the user gave. Each reader throws InputError naming its flag.
class Arguments {
public:
    using Values = std::map<std::string, std::vector<std::string>>;
    explicit Arguments(Values given) : given_(std::move(given)) {}

    [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }
    [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
    /// Each value of a flag that repeats.
    [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
    [[nodiscard]] std::string required(const std::string& name) const;
    [[nodiscard]] std::optional<Count> integer(const std::string& name, Count most) const;
    [[nodiscard]] std::optional<unsigned> number(const std::string& name) const;
    [[nodiscard]] std::optional<double> positive(const std::string& name) const;

    /// Throws InputError if any of `names` was given: they do not go with `mode`.
    void refuse(const std::vector<std::string>& names, const std::string& mode) const;

    /// The one of `names` that was given, if any. Two are an error.
    [[nodiscard]] std::optional<std::string> one_of(const std::vector<std::string>& names) const;

private:
    Values given_;
};

struct Command {
    std::string name;
    std::string summary;
    std::vector<FlagGroup> groups;
    std::vector<std::string> examples;
    Exit (*run)(Engine& engine, const Arguments& arguments) = nullptr;
    /// Flags that say the same in two ways. One on the command line beats the other in a file.
    std::vector<std::pair<std::string, std::string>> rivals{};
};

Command solve_command();
Command scan_command();
Command grind_command();
Command genesis_command();
Command keysearch_command();
Command run_command();
Command mine_command();
Command bench_command();
Command tune_command();
Command explain_command();
Command devices_command();
Command selftest_command();
Command describe_command();

/// In the order of the help.
std::vector<Command> all_commands();

} // namespace sluice::cli
