// Each of these functions makes the codec of one dialect. A row in coins.cpp lists those of a coin.
#pragma once

#include "mining/protocol/codec.hpp"

namespace sluice::mining {

/// Stratum v1, for sha256d and heavy.
std::unique_ptr<Codec> stratum_v1(Login login);
/// EthereumStratum/1.0.0. It falls back to plain stratum if the pool's reply does not name it.
std::unique_ptr<Codec> ethereum_stratum(Login login);
/// The dialect that ethminer calls "stratum", which has no extranonce.
std::unique_ptr<Codec> plain_stratum(Login login);
std::unique_ptr<Codec> kawpow_stratum(Login login);
/// eth_getWork as lines on one connection to a pool.
std::unique_ptr<Codec> eth_proxy(Login login);
/// eth_getWork over HTTP, for a node.
std::unique_ptr<Codec> eth_getwork(Login login);
/// Bitcoin's getblocktemplate and submitblock.
std::unique_ptr<Codec> block_template(Login login);
/// Ravencoin's getblocktemplate and pprpcsb.
std::unique_ptr<Codec> ravencoin_node(Login login);
/// The same for Firo, whose node takes the payout address with each request.
std::unique_ptr<Codec> firo_node(Login login);
std::unique_ptr<Codec> ergo_stratum(Login login);
/// The REST interface of Ergo's node.
std::unique_ptr<Codec> ergo_node(Login login);
/// Version 3 of Iron Fish's Stratum, which its node's own pool speaks too.
std::unique_ptr<Codec> iron_fish_stratum(Login login);

} // namespace sluice::mining
