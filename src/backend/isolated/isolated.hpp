// Drives a GPU from a process of its own. After a fault, CUDA works again only in a new process,
// and only ending a process frees a GPU that has hung. This way either can be done for one card
// while the others go on.
#pragma once

#include "core/device.hpp"

namespace sluice::isolated {

/// Starts `program` with `arguments`, which must make it call serve(), and returns a device that
/// forwards every call to it. Destroying or abandoning the device ends the process. Throws
/// DeviceError if it cannot be started.
std::unique_ptr<Device> make_device(DeviceInfo info, const std::string& program,
                                    const std::vector<std::string>& arguments);

/// Carries out the parent's calls on the device that `open` makes at the first of them. It ends the
/// process as soon as the parent has gone, even if the device hangs.
[[noreturn]] void serve(const std::function<std::unique_ptr<Device>()>& open);

} // namespace sluice::isolated
