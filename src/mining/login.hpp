// Turns the user's options into the pools that a Client tries, and the login that it gives them.
#pragma once

#include "mining/protocol/codec.hpp"

namespace sluice::mining {

/// Returns what every pool's login has in common. Throws InputError for a bad payout or vote.
Login login_for(const MineOptions& options, std::string agent);

/// Throws InputError if there is no pool, or if one cannot be used for the coin with `login`.
std::vector<Pool> usable_pools(const std::vector<PoolOptions>& given, const MineOptions& options,
                               const Login& login);

/// Gives `pool` the login in a node's cookie file. Throws NetworkError if the file has none, as the
/// node may yet write one.
void read_cookie(const std::string& path, Pool& pool);

} // namespace sluice::mining
