#include "platform/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

namespace sluice {
namespace {

/// The second of the monotonic clock that follows the first interrupt, or 0 before any interrupt.
std::atomic<std::time_t> second_after_interrupt = 0;

extern "C" void on_interrupt(int /*signal*/) {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    std::time_t earlier = 0;
    // Tools such as timeout(1) send one signal twice, so a quick repeat does not end the process.
    if (!second_after_interrupt.compare_exchange_strong(earlier, now.tv_sec + 1) &&
        now.tv_sec > earlier) {
        _exit(130);
    }
}

} // namespace

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    struct sigaction hangup{};
    if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, nullptr);
    }
}

bool interrupted() { return second_after_interrupt != 0; }

void ignore_broken_pipes() { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }

void exit_at_once(int status) { std::_Exit(status); }

} // namespace sluice
