// The process that drives one GPU for the miner. backend/isolated says why there is one.
#pragma once

#include "core/device.hpp"

namespace sluice {

/// Starts the sluice program at `program` as the process for this device. Throws DeviceError.
std::unique_ptr<Device> open_in_own_process(const DeviceInfo& device, const std::string& program);

/// If the program was started by open_in_own_process(), this drives the device and never returns.
void serve_device_if_asked(const std::vector<std::string>& arguments);

} // namespace sluice
