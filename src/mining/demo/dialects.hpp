// The server's side of each dialect, as far as the demo pool needs it. Its block headers are all
// zeros, except for the fields that tell jobs and shares apart.
#pragma once

#include "mining/protocol/fields.hpp"
#include "sluice/search.hpp"

namespace sluice::mining {

struct DemoJob {
    u64 number = 0;
    double difficulty = 0;
    Digest target{};
};

struct DemoShare {
    u64 job = 0;
    Bytes header;
    u64 nonce = 0;
    Chain chain{};
};

struct DemoDialect {
    const char* login_method; ///< The first job follows its reply.
    const char* share_method;
    /// Returns the reply to a call, which succeeds unless it is a share that is not valid.
    Json (*reply_to)(const JsonField& call, bool succeeds);
    std::vector<Json> (*announce)(const DemoJob& job);
    /// Rebuilds the header from a call of `share_method`.
    DemoShare (*read_share)(const JsonField& call);
};

extern const DemoDialect demo_stratum_v1;
extern const DemoDialect demo_heavycoin_stratum;
extern const DemoDialect demo_ethereum_stratum;
extern const DemoDialect demo_kawpow_stratum;
extern const DemoDialect demo_eth_proxy;
extern const DemoDialect demo_ergo_stratum;
extern const DemoDialect demo_iron_fish_stratum;

} // namespace sluice::mining
