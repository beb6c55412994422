// Handling interrupts, and exiting. The handlers belong to the whole process, so only the program
// installs them, and the library never does.
#pragma once

namespace sluice {

/// After this call, the first Ctrl-C, SIGTERM or SIGHUP only makes interrupted() true. Another, a
/// second or so later, ends the process with exit status 130. SIGHUP stays ignored under nohup.
/// On Windows, the interrupts are Ctrl-C, Ctrl-Break and the closing of the console.
void catch_interrupts();

/// Whether an interrupt has arrived since catch_interrupts().
bool interrupted();

/// After this call, a write to a closed pipe fails, and does not end the process.
void ignore_broken_pipes();

/// Ends the process without running destructors, flushing streams or waiting for any thread.
[[noreturn]] void exit_at_once(int status);

} // namespace sluice
