// Reads flags from a TOML file.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

/// Reads the file that `given` names as "config", and adds its flags to `given`. It leaves out a
/// flag that is given already, or that a given flag excludes. Throws an InputError that names the
/// line and the key, but never a value, which might be a password.
/// Returns warnings of what may be a mistake.
std::vector<std::string> add_config(Arguments& given, const Table& flags);

} // namespace sluice::cli
