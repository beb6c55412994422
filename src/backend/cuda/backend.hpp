// NVIDIA GPUs, through the driver API and NVRTC.
#pragma once

#include "core/device.hpp"

namespace sluice::cuda {

Discovery discover();

} // namespace sluice::cuda
