// Starts a program with the standard streams that the caller chooses.
#pragma once

#include "platform/windows/file_handle.hpp"

#include <vector>

namespace sluice {

/// Returns the handle of the new process, which has no window. `command` starts with the program's
/// path. `output` and `errors` may be the same object. Throws std::system_error.
HANDLE spawn(const std::vector<std::string>& command, const FileHandle& input,
             const FileHandle& output, const FileHandle& errors);

} // namespace sluice
