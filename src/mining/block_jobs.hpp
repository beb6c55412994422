// Turns a block header from a pool into a Job for the engine.
#pragma once

#include "core/algorithm.hpp"
#include "sluice/mining.hpp"

namespace sluice::mining {

/// Throws InputError if the algorithm cannot hash the block, as when its epoch is past the limit.
JobPtr job_for_block(const Algorithm& algorithm, BlockHeader block, const MineOptions& options);

/// Returns a message if the job's datasets fit on none of the devices. Such a job must be skipped,
/// because starting it would make every device fail.
std::optional<std::string> why_too_large(const Job& job, const std::vector<DeviceInfo>& devices);

} // namespace sluice::mining
