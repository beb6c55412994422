// Builds the job of a dialect whose server sends a finished header, to which the miner adds only a
// nonce. All the algorithms with a DAG or a table are mined so.
#pragma once

#include "mining/protocol/codec.hpp"

namespace sluice::mining {

/// The fields that all these dialects send for a job.
struct HeaderJob {
    std::string name;
    /// The hash of the block's header, or for FishHash the header itself.
    Bytes header;
    Digest target{};
    Chain chain;
    /// The hex digits with which every nonce must start. If the server assigns none, random ones
    /// are used, so that rigs with the same job search different nonces.
    std::string prefix{};
};

/// Builds the call that submits a share. It gets the nonce (16 digits), the header hash and the mix
/// hash if the algorithm has one, each in hex without "0x".
using HeaderSubmission = std::function<RpcCall(const std::string& nonce, const std::string& header,
                                               const std::string& mix)>;

/// Returns a job with one work unit, which holds all the nonces that have the prefix.
PoolJob job_for_header(const Login& login, const HeaderJob& job, bool is_clean,
                       HeaderSubmission submission);

/// Reads a job's place on the chain, as the coin's EpochSource says.
Chain chain_of(const Coin& coin, const JsonField& seed, const JsonField& height);

/// Reads an extranonce of up to 14 hex digits, which leaves at least 256 nonces. Returns "" if the
/// field is absent.
std::string nonce_prefix(const JsonField& field);

} // namespace sluice::mining
