// Plays a pool's messages to the codec of each dialect. The pool fuzzer uses it, and so does the
// test of the fuzzer's seeds.
#pragma once

#include "mining/protocol/codec.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::fuzz {

struct PoolDialect {
    const char* name;
    mining::CodecMaker make;
    const char* algorithm;
};

inline constexpr std::array<PoolDialect, 15> pool_dialects{
    {{"Stratum v1", mining::stratum_v1, "sha256d"},
     {"Heavycoin's Stratum", mining::stratum_v1, "heavy"},
     {"EthereumStratum/1.0.0", mining::ethereum_stratum, "ethash"},
     {"plain stratum", mining::plain_stratum, "etchash"},
     {"KawPow Stratum", mining::kawpow_stratum, "kawpow"},
     {"eth-proxy", mining::eth_proxy, "ethash"},
     {"eth_getWork", mining::eth_getwork, "ethash"},
     {"getblocktemplate", mining::block_template, "sha256d"},
     {"pprpcsb", mining::ravencoin_node, "kawpow"},
     {"Firo's Stratum", mining::kawpow_stratum, "firopow"},
     {"Firo's pprpcsb", mining::firo_node, "firopow"},
     {"Zano's eth-proxy", mining::eth_proxy, "progpowz"},
     {"Ergo's Stratum", mining::ergo_stratum, "autolykos2"},
     {"Ergo's REST interface", mining::ergo_node, "autolykos2"},
     {"Iron Fish's Stratum", mining::iron_fish_stratum, "fishhash"}}};

/// Does with a new job what the miner would: builds its first two work units, and submits a share
/// for each. A job with a DAG has only one unit.
inline void submit_shares(mining::Codec& codec, const mining::PoolJob& job) {
    for (u64 serial = 0; serial < 2; ++serial) {
        if (const auto unit = job.unit(serial)) {
            mining::Share share;
            share.call = unit->submission({unit->range.first,
                                           Bytes(32),
                                           {{"header", to_hex(unit->block.header)},
                                            {"nonce", format("{:016x}", unit->range.first)},
                                            {"mix_hash", std::string(64, '0')}}});
            codec.submit(std::move(share));
        }
    }
}

/// How far a pool's messages took a codec.
struct PoolCoverage {
    std::size_t shares_sent = 0;
    std::size_t shares_answered = 0;
};

/// Gives each line of `text` to a new codec as one message, until the codec ends the connection.
inline PoolCoverage play_pool(const PoolDialect& dialect, std::string_view text) {
    const auto codec =
        dialect.make({dialect.algorithm, "fuzz", "user.rig", "x", true, true, 1, {0x51}});
    PoolCoverage coverage;
    const auto take_job = [&] {
        mining::CodecOutput output = codec->take_output();
        for (const mining::OutgoingMessage& message : output.outgoing) {
            coverage.shares_sent += message.kind == mining::MessageKind::share ? 1 : 0;
        }
        coverage.shares_answered += output.share_results.size();
        return std::move(output.work);
    };
    try {
        codec->start();
        double now = 0;
        for (const std::string_view line : split(text, '\n')) {
            codec->tick(now += 7);
            codec->receive(line);
            while (const auto job = take_job()) {
                submit_shares(*codec, *job);
            }
        }
    } catch (const NetworkError&) {
        return coverage;
    }
    return coverage;
}

} // namespace sluice::fuzz
