// The jobs that a pool hands out and the shares that go back, in a form that suits every dialect.
#pragma once

#include "core/range.hpp"
#include "util/clock.hpp"

namespace sluice::mining {

/// A JSON-RPC call to a pool. `parameters` is JSON text.
struct RpcCall {
    std::string method;
    std::string parameters;
};

/// One block header, and the nonces that this miner may test with it.
struct WorkUnit {
    BlockHeader block;
    Range range{0, all_indices};
    /// Builds the call that submits a hit.
    std::function<RpcCall(const Hit&)> submission;
};

/// A job from a pool or a node. It yields a series of work units, one for each extranonce2, or a
/// single unit if the dialect has no extranonce2. A job with no unit pauses the miner.
struct PoolJob {
    /// The name under which the job is logged.
    std::string name;
    /// Jobs with the same identity have the same work units, which must not be searched twice.
    std::string identity;
    /// Stratum's clean_jobs: whether shares for earlier jobs are now stale.
    bool is_clean = true;
    /// Whether a hit is a whole block, so that the first hit ends the job.
    bool is_solo = false;
    /// Returns work unit number `serial`, or `nullopt` past the last. Any thread may call it.
    std::function<std::optional<WorkUnit>(u64 serial)> unit;
};

struct PoolShare {
    RpcCall call;
    /// The position, in the search loop, of the device that found the share.
    std::size_t device = 0;
    /// The number of hashes that finding such a share takes on average.
    double hashes = 0;
    /// The share's hash, as a number.
    Digest hash{};
    Clock::time_point sent{};
};

struct ShareResult {
    PoolShare share;
    /// The pool's reason, or `nullopt` if it accepted the share.
    std::optional<std::string> rejection;
    /// The seconds from sending the share to the answer.
    double latency = 0;
};

} // namespace sluice::mining
