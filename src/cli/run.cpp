#include "cli/common_flags.hpp"
#include "cli/search_command.hpp"

#include <unistd.h>

#include <csignal>

namespace sluice::cli {
namespace {

/// Says whose fault it probably is, and then lets the signal end the process.
void explain_crashes() {
    struct sigaction action{};
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    action.sa_handler = [](int number) {
        constexpr std::string_view text =
            "\nsluice: error: the function crashed; look for a division "
            "by zero or a read out of bounds\n";
        [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
        static_cast<void>(raise(number));
    };
    for (const int number : {SIGFPE, SIGSEGV, SIGBUS, SIGILL}) {
        sigaction(number, &action, nullptr);
    }
}

Exit run_function(Engine& engine, const Arguments& arguments) {
    const Function function = read_function(arguments);
    explain_crashes();
    return run_search_command(arguments, "tests/s", [&](const SearchOptions& options) {
        return engine.run(function, options);
    });
}

} // namespace

Command run_command() {
    FlagGroup function{"Function", function_flags()};
    function.flags.front().is_positional = true;
    return {"run",
            "Search with your own C function, which runs with your rights",
            with_search_flags({function}),
            {"run examples/collatz.c --start 1 --count 2^30",
             "run cipher.c --data \"$PLAINTEXT$CIPHERTEXT\" --count 2^40 --checkpoint cipher.json"},
            run_function};
}

} // namespace sluice::cli
