// Made-up work, for measuring.
#pragma once

#include "core/algorithm.hpp"
#include "engine/trial.hpp"

namespace sluice {

/// Throws InputError unless the algorithm exists and takes all that the workload sets.
const Algorithm& algorithm_of(const Workload& workload);

/// Throws InputError if `chain` sets anything for an algorithm that has no DAG.
void require_chain_applies(const Algorithm& algorithm, const Chain& chain);

/// The jobs of a workload, from number `first_serial`. Unless the workload sets a target, devices
/// that test `rate` indices a second get enough hits to show that the work was done, and too few to
/// slow them; with no rate, almost none. Throws InputError at once if the workload is wrong.
JobSeries job_series(const Workload& workload, std::optional<double> rate = std::nullopt,
                     u32 first_serial = 0);

/// Throws InputError unless a trial can last so long.
void require_trial_seconds(double seconds);

inline double rate_of(const DeviceReport& report) {
    return static_cast<double>(report.searched) / report.seconds;
}

} // namespace sluice
