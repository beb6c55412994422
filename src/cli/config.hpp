// Flags from a TOML file.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

/// Adds to `given` the flags that it lacks from the file that its "config" names. Throws
/// InputError, naming the line and the key, but never a value, which might be a password.
void add_config(Arguments::Values& given, const Command& command);

} // namespace sluice::cli
