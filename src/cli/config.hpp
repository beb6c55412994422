// Flags from a TOML file.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

/// The file's keys are the command's long flags. Throws InputError, naming the line and the key,
/// but never a value, which might be a password.
Arguments::Values read_config(const std::string& path, const Command& command);

} // namespace sluice::cli
