// The miner's entry point.
#pragma once

#include "core/algorithm.hpp"
#include "engine/device_supervisor.hpp"
#include "mining/sensors.hpp"
#include "sluice/mining.hpp"

namespace sluice::mining {

/// What the miner needs from the layers that it may not include.
struct MinerEnvironment {
    const Algorithm* algorithm = nullptr;
    /// Job::cost() of a typical job, from which the demo pool picks its first difficulty.
    double hash_cost = 1;
    /// The name and version that pools are told.
    std::string user_agent;
    /// Opens the devices. It is called after the pools have been checked, so that a mistyped option
    /// is reported without waiting for a driver.
    std::function<WorkerThreads()> select_workers;
    DeviceOpener reopen_device;
    SensorReader read_sensors;
};

/// Mines until the caller stops it or the time limit passes, and returns the final status.
/// Callbacks run on the calling thread. Throws InputError for bad options, NetworkError if no pool
/// is left to try, and DeviceError if no device is left that is likely to work again.
MiningStatus mine(const MineOptions& options, const MinerEnvironment& environment);

} // namespace sluice::mining
