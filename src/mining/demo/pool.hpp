// A small Stratum pool on loopback, for trying the miner with no wallet and no network.
#pragma once

#include "mining/coins.hpp"
#include "net/server.hpp"

namespace sluice::mining {

/// Makes up a job every five seconds, and raises the difficulty until it gets about one share a
/// second.
class DemoPool {
public:
    /// Returns whether `nonce` meets the block's target. It is called on the pool's threads.
    using ShareCheck = std::function<bool(const BlockHeader& block, u64 nonce)>;

    /// The first job's target has `easiest_bits` leading zero bits. Throws NetworkError if the pool
    /// cannot listen.
    DemoPool(const Coin& coin, unsigned easiest_bits, const ShareCheck& check_share);

    /// Returns the URL and the login with which to mine here.
    [[nodiscard]] PoolOptions address() const {
        return {"stratum+tcp://" + server_.endpoint().text(), "demo", "x"};
    }

private:
    net::Server server_;
};

} // namespace sluice::mining
