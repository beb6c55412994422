// The launch settings that a job runs with.
#pragma once

#include "core/tuning.hpp"
#include "sluice/devices.hpp"

namespace sluice {

/// Throws InputError for a value that no device could take.
void validate(const LaunchOptions& options);

/// The algorithm's defaults for this device.
Tuning default_tuning(const TuningSpace& space, const DeviceInfo& device);

/// `tuning` with the user's overrides. Throws InputError, with the limit that one breaks.
Tuning with_overrides(Tuning tuning, const LaunchOptions& options, const TuningSpace& space,
                      const DeviceInfo& device);

} // namespace sluice
