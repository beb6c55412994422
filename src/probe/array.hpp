// The first experiment of every GPU course: add a constant to an array.
#pragma once

#include "core/device.hpp"
#include "sluice/explain.hpp"

namespace sluice::probe {

/// Throws InputError, with the bytes needed and free, unless the array fits on the device.
void require_array_fits(Device& device, u64 elements);

/// The kernel's time is the best of a few passes. Returns nothing if the user stopped it, and
/// throws DeviceError if any element comes out wrong.
std::optional<ArrayResult> add_to_array(Device& device, u64 elements, const Callbacks& callbacks);

} // namespace sluice::probe
