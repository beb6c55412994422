#include "cli/command.hpp"

#include "api/options/fields.hpp"
#include "cli/console.hpp"

namespace sluice::cli {

Command::Command(const char* command_name, const char* description, const Table& table,
                 std::vector<std::string> sample_calls, Run action)
    : name(command_name), summary(description),
      flags(options::offered_in(options::FrontEnd::program, table)),
      examples(std::move(sample_calls)), run(std::move(action)) {}

std::vector<Command> all_commands() {
    return {solve_command(),   create2_command(),   scan_command(),    grind_command(),
            genesis_command(), keysearch_command(), run_command(),     merge_command(),
            mine_command(),    bench_command(),     tune_command(),    explain_command(),
            devices_command(), selftest_command(),  describe_command()};
}

std::string help_for(const Option& flag) {
    const std::string& value = flag.field.default_text;
    return value.empty() ? flag.help : format("{} [default: {}]", flag.help, value);
}

Table json_flag(bool& json) {
    return {{"Output", {{"json", options::toggle(json), "Print the result as one JSON object"}}}};
}

void connect_to_console(Callbacks& callbacks) {
    catch_interrupts();
    callbacks.should_stop = interrupted;
    callbacks.on_notice = print_warning;
    callbacks.on_build = [](const std::string& device, const Build& build) {
        show_status(format("{} [{:20}] {:3.0f}% building {}", device, bar(build.share, 20),
                           100 * build.share, build.name));
    };
}

} // namespace sluice::cli
