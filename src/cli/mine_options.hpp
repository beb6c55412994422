// The flags of `mine`, which also accepts the spellings of other miners.
#pragma once

#include "cli/command.hpp"
#include "cli/mining_log.hpp"

namespace sluice::cli {

/// What the flags of `mine` are stored in.
struct MineRequest {
    MineOptions options; ///< Without its pools, which add_pools makes from the members below.
    std::vector<std::string> urls;
    std::vector<std::string> users;
    std::vector<std::string> passwords;
    std::vector<std::string> workers;
    bool tls = false;
    /// The values of the launch flags, which apply_gpu_lists stores in `options`.
    Arguments launch_lists;

    std::optional<std::uint64_t> benchmark_block;
    std::optional<std::string> api_address;
    std::optional<std::string> getstat_address;
    LogOptions log;
};

Table mine_flags(MineRequest& request);

/// Pairs each URL with its user, password and worker, and adds it to the request's options. Throws
/// InputError if a user would be left over, so that shares cannot go to an unintended wallet.
void add_pools(MineRequest& request);

} // namespace sluice::cli
