// Describes the program's commands as data. Only command_line.cpp knows the library that parses
// flags.
#pragma once

#include "api/options/table.hpp"
#include "sluice/sluice.hpp"

namespace sluice::cli {

using options::Arguments;
using options::Group;
using options::Option;
using options::Table;

enum class Exit : std::uint8_t {
    done = 0,
    nothing_found = 1,
    bad_input = 2,
    device_failed = 3,
    interrupted = 130,
};

/// A command owns one request. Its flags fill that request in, and `run` then carries it out.
struct Command {
    using Run = std::function<Exit(Engine& engine, const Arguments& given)>;

    /// Leaves out those of `table`'s options that only Python has.
    Command(const char* command_name, const char* description, const Table& table,
            std::vector<std::string> sample_calls, Run action);

    std::string name;
    std::string summary;
    Table flags;
    std::vector<std::string> examples; ///< Each is shown after "sluice ".
    Run run;
};

Command solve_command();
Command create2_command();
Command scan_command();
Command grind_command();
Command genesis_command();
Command keysearch_command();
Command run_command();
Command merge_command();
Command mine_command();
Command bench_command();
Command tune_command();
Command explain_command();
Command devices_command();
Command selftest_command();
Command describe_command();

/// Returns the commands in the order in which the help lists them.
std::vector<Command> all_commands();

/// Returns a flag's line of help, which ends with its default if it has one.
std::string help_for(const Option& flag);

/// The table that holds only --json.
Table json_flag(bool& json);

/// Makes Ctrl-C stop the work, and shows its warnings and the progress of its dataset builds.
void connect_to_console(Callbacks& callbacks);

/// Measures and prints the rates, for `bench` and `mine --benchmark`.
Exit run_benchmark(Engine& engine, BenchOptions options, bool json);

} // namespace sluice::cli
