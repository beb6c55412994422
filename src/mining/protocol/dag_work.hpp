// Builds jobs for the algorithms with a DAG or a table, in any of their dialects.
#pragma once

#include "mining/coins.hpp"
#include "mining/protocol/fields.hpp"
#include "mining/work.hpp"

namespace sluice::mining {

/// The fields that all these dialects send for a job.
struct WorkPackage {
    std::string algorithm;
    std::string name;
    /// The hash of the block's header, or for FishHash the header itself.
    Bytes header;
    Digest target{};
    Chain chain;
    /// The hex digits with which every nonce must start.
    std::string prefix;
};

/// Builds the call that submits a share. It gets the nonce (16 digits), the header hash and the mix
/// hash if the algorithm has one, each in hex without "0x".
using DagSubmission = std::function<RpcCall(const std::string& nonce, const std::string& header,
                                            const std::string& mix)>;

/// Returns a job with one work unit, which holds all the nonces that have the prefix.
PoolJob dag_work(const WorkPackage& job, bool is_clean, DagSubmission submission);

/// Reads a job's place on the chain, as the coin's EpochSource says.
Chain chain_of(const Coin& coin, const Field& seed, const Field& height);

/// Reads an extranonce of up to 14 hex digits, which leaves at least 256 nonces. Returns "" if the
/// field is absent.
std::string nonce_prefix(const Field& field);

/// Returns a prefix of five hex digits, for a pool that assigns none.
std::string prefix_from_salt(u64 salt);

} // namespace sluice::mining
