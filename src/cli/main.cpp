#include "api/device_process.hpp"
#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "platform/crash_guard.hpp"
#include "platform/program_start.hpp"
#include "platform/signals.hpp"

#include <cstdio>

namespace sluice::cli {
namespace {

Exit run(Engine& engine, const std::vector<std::string>& arguments) {
    try {
        const Exit status = dispatch(engine, all_commands(), arguments);
        flush_output();
        return status;
    } catch (const std::exception& error) {
        static_cast<void>(std::fflush(stdout));
        print_error(error.what());
        const auto* failure = dynamic_cast<const FunctionError*>(&error);
        if (failure != nullptr && failure->signal() != 0) {
            exit_by_signal(failure->signal());
        }
        return Exit::device_failed;
    }
}

} // namespace
} // namespace sluice::cli

int main(int argc, char** argv) {
    sluice::prepare_standard_streams();
    const std::vector<std::string> arguments = sluice::program_arguments(argc, argv);
    sluice::serve_device_if_asked(arguments);
    sluice::Engine engine;
    // Skipping the destructors avoids waiting for a device that is still compiling or has hung.
    sluice::exit_at_once(static_cast<int>(sluice::cli::run(engine, arguments)));
}
