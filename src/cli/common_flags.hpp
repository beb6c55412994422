// Flags that several commands share.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

Flag json_flag();

FlagGroup device_flags();
FlagGroup launch_flags();
/// Reads both groups, and connects Ctrl-C and warnings.
void read_device_flags(const Arguments& arguments, DeviceOptions& options, Callbacks& callbacks);

FlagGroup workload_flags();
Workload read_workload(const Arguments& arguments);

} // namespace sluice::cli
