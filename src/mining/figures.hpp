// Computes the figures of a status report: recent hash rates, and the total over all devices.
#pragma once

#include "sluice/mining.hpp"
#include "util/clock.hpp"

#include <deque>

namespace sluice::mining {

/// The hash rate of one device over the last ten seconds.
class RecentRate {
public:
    /// Records that the device had tested `hashes` nonces in all at the time `now`, and returns its
    /// rate in hashes per second. The first call returns 0.
    double update(Clock::time_point now, Count hashes);

private:
    std::deque<std::pair<Clock::time_point, Count>> samples_;
};

/// Returns the hashes for each joule, if the power is known.
std::optional<double> efficiency(double rate, std::optional<double> watts);

/// Adds up the devices' figures. The state is "mining" if any device mines, "failed" if all have
/// failed, and otherwise that of the last device that has not.
MinerFigures total_of(const std::vector<MinerFigures>& devices);

} // namespace sluice::mining
