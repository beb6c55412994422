#pragma once

#include "core/algorithm.hpp"
#include "engine/trial.hpp"

namespace sluice {

/// The jobs of a workload, with a target at which about one index in 2^`hit_bits` passes. Throws
/// InputError at once if the workload is wrong.
JobSeries job_series(const Workload& workload, unsigned hit_bits);

/// The `hit_bits` at which a device of this rate finds some fifty hits a second: enough to show
/// that the work was done, and too few to slow it.
unsigned hit_bits_for(double rate);

/// For a device whose rate is not known yet.
inline constexpr unsigned rare_hit_bits = 32;

} // namespace sluice
