#include "mining/mine.hpp"

#include "core/callbacks.hpp"
#include "mining/block_jobs.hpp"
#include "mining/controller.hpp"
#include "mining/demo/pool.hpp"
#include "mining/unused_options.hpp"
#include "tune/choice.hpp"

#include <cmath>

namespace sluice::mining {
namespace {

/// The demo pool's first shares each take this much work, in the unit of Job::cost().
constexpr double first_demo_share_cost = 4e6;

/// Returns each worker's launch settings.
std::vector<LaunchOptions> launches_for(const WorkerThreads& workers, const MineOptions& options) {
    const std::vector<LaunchOptions>& listed = options.gpu_launches;
    std::vector<LaunchOptions> launches;
    std::size_t gpus = 0;
    for (const auto& worker : workers) {
        const bool is_listed = worker->info().backend != Backend::cpu && !listed.empty();
        launches.push_back(is_listed ? listed[std::min(gpus++, listed.size() - 1)]
                                     : options.launch);
    }
    if (gpus < listed.size()) {
        notify(options, format("launch settings were given for {} GPUs, but the miner has {}",
                               listed.size(), gpus));
    }
    return launches;
}

} // namespace

MiningStatus mine(const MineOptions& options, const MinerEnvironment& environment) {
    const Algorithm& algorithm = *environment.algorithm;
    if (options.demo && !options.pools.empty()) {
        throw InputError("demo", "cannot be combined with a pool");
    }
    std::optional<DemoPool> demo;
    if (options.demo) {
        const auto zero_bits =
            static_cast<unsigned>(std::log2(first_demo_share_cost / environment.hash_cost));
        demo.emplace(coin_of(algorithm.name), zero_bits, [&](const BlockHeader& block, u64 nonce) {
            return job_for_block(algorithm, block, options)->check(nonce).has_value();
        });
    }
    Client client(demo ? std::vector{demo->address()} : options.pools, options,
                  environment.user_agent);
    report_unused_options(options);
    std::ranges::for_each(options.gpu_launches, [](const auto& launch) { validate(launch); });
    WorkerThreads workers = environment.select_workers();
    MiningController controller(algorithm, options, workers,
                                {options.restart_devices ? environment.reopen_device : nullptr,
                                 launches_for(workers, options)},
                                environment.read_sensors, client);
    // A worker that is replaced must not be kept alive here.
    workers.clear();
    return controller.run();
}

} // namespace sluice::mining
