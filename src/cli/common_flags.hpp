// Flags that several commands share.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

Flag json_flag();

std::vector<std::string> names_in(const FlagGroup& group);

FlagGroup device_flags();
FlagGroup launch_flags();
/// Reads both groups, and connects Ctrl-C, warnings and the bar for builds.
void read_device_flags(const Arguments& arguments, DeviceOptions& options, Callbacks& callbacks);

/// Adds --block and --dataset-size.
FlagGroup with_chain_flags(FlagGroup group);
Chain read_chain(const Arguments& arguments);

/// --file, and then those for its data.
std::vector<Flag> function_flags();
Function read_function(const Arguments& arguments);

FlagGroup workload_flags();
Workload read_workload(const Arguments& arguments);

} // namespace sluice::cli
