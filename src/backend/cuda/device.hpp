#pragma once

#include "backend/cuda/compiler.hpp"
#include "core/device.hpp"

namespace sluice::cuda {

/// `device` is the driver's handle.
std::unique_ptr<Device> make_device(int device, DeviceInfo info, Compiler compiler);

} // namespace sluice::cuda
