// Plays a pool's messages to the codec of each dialect. The pool fuzzer uses it, and so does the
// test of the fuzzer's seeds.
#pragma once

#include "mining/protocol/codec.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::fuzz {

struct PoolDialect {
    mining::CodecMaker make;
    const mining::Coin* coin;
};

/// Returns each codec in the table of coins, once for each way in which a coin makes it read a job.
inline std::vector<PoolDialect> pool_dialects() {
    std::vector<PoolDialect> all;
    for (const mining::Coin& coin : mining::coins()) {
        for (const auto& [scheme, attempts] : coin.dialects) {
            for (const mining::DialectAttempt& attempt : attempts) {
                const auto is_alike = [&](const PoolDialect& known) {
                    return known.make == attempt.make &&
                           known.coin->epoch_source == coin.epoch_source &&
                           known.coin->first_long_epoch_block == coin.first_long_epoch_block &&
                           known.coin->has_heavycoin_header == coin.has_heavycoin_header;
                };
                if (std::ranges::none_of(all, is_alike)) {
                    all.push_back({attempt.make, &coin});
                }
            }
        }
    }
    return all;
}

/// Does with a new job what the miner would: builds its first two work units, and submits a share
/// for each. A job with a DAG has only one unit.
inline void submit_shares(mining::Codec& codec, const mining::PoolJob& job) {
    for (u64 serial = 0; serial < 2; ++serial) {
        if (const auto unit = job.unit(serial)) {
            mining::PoolShare share;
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
        dialect.make({dialect.coin->algorithm, "fuzz", "user.rig", "x", true, true, 1, {0x51}});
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
