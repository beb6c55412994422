#pragma once

#include "sluice/devices.hpp"

namespace sluice::cpu {

/// This machine's CPU. `features` lists only what the operating system also supports.
DeviceInfo identify();

} // namespace sluice::cpu
