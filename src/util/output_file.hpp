// Checking a file that the user named for a result.
#pragma once

#include <string>
#include <system_error>

namespace sluice {

/// Throws InputError, naming `option`, unless a file can be written at `path`. Call it before the
/// work, so that a mistake in the path does not waste that.
void require_output_file(const std::string& option, const std::string& path);

/// Returns the message for a failure to write `path`.
std::string cannot_write(const std::string& path, const std::system_error& error);

} // namespace sluice
