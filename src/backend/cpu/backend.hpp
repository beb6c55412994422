// The CPU back end. All cores together form one device, whose threads run kernels that are compiled
// into the library.
#pragma once

#include "core/discovery.hpp"

namespace sluice::cpu {

/// Describes the CPU. `threads` defaults to the number of CPUs that the process may use, given its
/// affinity mask and its container's quota.
Discovery::Entry discover(std::optional<unsigned> threads);

/// Returns the CPU as a device with no threads of its own: a batch has ended once it is launched.
std::unique_ptr<Device> make_inline_device();

} // namespace sluice::cpu
