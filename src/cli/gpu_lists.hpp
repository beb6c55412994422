// Lets the miner's launch flags take a list, with a value for each GPU.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

/// Returns the flags of `options`, whose launch settings now store their lists in `lists`.
Table device_flags_with_lists(MineOptions& options, Arguments& lists);

/// Stores a single value as the setting of every device, and longer lists in `gpu_launches`. Throws
/// InputError for a bad value. Returns any warnings.
std::vector<std::string> apply_gpu_lists(const Arguments& lists, MineOptions& options);

} // namespace sluice::cli
