// A timed run of the search loop on endless made-up work.
#pragma once

#include "engine/runner.hpp"

namespace sluice {

/// Makes job number `serial` of a series.
using JobSeries = std::function<JobPtr(u32 serial)>;

/// Runs the jobs one after another, until every device has been working for `seconds`. The rates
/// that follow from it include starting from idle, verifying hits and draining. Returns nothing if
/// the user stopped it, and throws DeviceError if any device fails or reports a false hit.
std::optional<Board::Tally> run_trial(const Runners& runners, const JobSeries& jobs, double seconds,
                                      const DeviceOptions& options, const Callbacks& callbacks);

} // namespace sluice
