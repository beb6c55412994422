#include "platform/signals.hpp"

#include "platform/windows/win32.hpp"

#include <atomic>
#include <cstdlib>

namespace sluice {
namespace {

/// The system's count of milliseconds at the first interrupt, or 0 before any interrupt.
std::atomic<ULONGLONG> time_of_interrupt = 0;

/// Windows calls this on a thread of its own.
BOOL WINAPI on_interrupt(DWORD event) {
    const ULONGLONG now = GetTickCount64();
    ULONGLONG earlier = 0;
    const bool is_first = time_of_interrupt.compare_exchange_strong(earlier, now);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        // The window is closing, and the process ends once this returns. Windows waits a few
        // seconds, in which the program can save its checkpoint and exit.
        Sleep(INFINITE);
    } else if (!is_first && now > earlier + 1000) {
        exit_at_once(130);
    }
    return TRUE;
}

} // namespace

void catch_interrupts() { SetConsoleCtrlHandler(on_interrupt, TRUE); }

bool interrupted() { return time_of_interrupt != 0; }

// Such a write always just fails on Windows.
void ignore_broken_pipes() {}

// ExitProcess would first kill the other threads and then call each library, which may wait for
// ever for a lock that one of them held.
void exit_at_once(int status) {
    TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
    std::abort();
}

} // namespace sluice
