// The launch settings that a job runs with when nothing has been tuned, and their limits.
#pragma once

#include "core/tuning.hpp"

namespace sluice {

/// Throws InputError for a value that no device could take.
void validate(const LaunchOptions& options);

/// Whether any setting of a Tuning is overridden.
bool has_overrides(const LaunchOptions& options);

/// The grid with that many blocks for each of the device's units, or the largest such grid.
unsigned grid_of(unsigned blocks_per_unit, const DeviceInfo& device);

/// The algorithm's defaults for this device.
Tuning default_tuning(const TuningSpace& space, const DeviceInfo& device);

/// `tuning` with the user's overrides. Throws InputError, with the limit that the result breaks.
Tuning with_overrides(Tuning tuning, const LaunchOptions& options, const TuningSpace& space,
                      const DeviceInfo& device);

} // namespace sluice
