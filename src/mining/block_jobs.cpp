#include "mining/block_jobs.hpp"

#include "tune/choice.hpp"

namespace sluice::mining {
namespace {

/// A CPU mines without a DAG if it would find this many shares in less time than building one
/// takes.
constexpr double shares_to_justify_dag = 4;

} // namespace

JobPtr job_for_block(const Algorithm& algorithm, BlockHeader block, const MineOptions& options) {
    block.chain.dataset_bytes = options.dataset_bytes;
    const JobPtr job = algorithm.block(block);
    const JobPtr light = job->for_short_search(shares_to_justify_dag / job->hit_chance());
    return light ? light : job;
}

std::optional<std::string> why_too_large(const Job& job, const std::vector<DeviceInfo>& devices) {
    std::string reason;
    for (const DeviceInfo& device : devices) {
        const Tuning tuning = default_tuning(job.tuning_space(device), device);
        u64 needed = 0;
        for (const Dataset& dataset : job.plan(0, device, tuning).datasets) {
            needed += dataset.bytes;
        }
        if (needed <= device.memory_bytes) {
            return std::nullopt;
        }
        reason = format("its DAG needs {} bytes ({}), but {} has only {}", needed,
                        byte_size(needed), device.id, byte_size(device.memory_bytes));
    }
    return reason;
}

} // namespace sluice::mining
