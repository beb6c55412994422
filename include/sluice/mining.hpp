// Working for a pool or a node.
#pragma once

#include "sluice/search.hpp"

namespace sluice {

/// A pool or a node could not be reached, or refused us.
class NetworkError : public Error {
public:
    using Error::Error;
};

struct PoolOptions {
    /// scheme://[user[:password]@]host:port[/path]. docs/mining.md lists the schemes.
    std::string url;
    /// Used as they are, where the URL has no login.
    std::string user;
    std::string password;
};

struct TlsOptions {
    std::string ca_file;               ///< In place of the system's authorities.
    std::optional<Digest> fingerprint; ///< SHA-256 of the one certificate to accept.
};

/// Shares are found, and then sent or dropped as stale. One whose answer never came is stale too.
struct ShareCounts {
    std::uint64_t found = 0;
    std::uint64_t accepted = 0;
    std::uint64_t rejected = 0;
    std::uint64_t stale = 0;
    std::uint64_t failed_verification = 0;
    std::map<std::string, std::uint64_t> rejections; ///< By the pool's reason.
};

struct MinerFigures {
    std::string id; ///< A device's, or "total".
    std::string name;
    std::string state; ///< "mining", "idle", "preparing", "too hot" or "failed".
    std::string error;
    double rate = 0;          ///< Over the last ten seconds.
    double accepted_rate = 0; ///< That the accepted shares imply, since the start.
    ShareCounts shares;
    std::optional<double> celsius;
    std::optional<double> watts;
};

/// Text from a pool is escaped to printable ASCII, and no password appears.
struct MiningStatus {
    std::string algorithm;
    std::string pool;
    std::string dialect;
    bool connected = false;
    double seconds = 0;
    std::uint64_t jobs = 0;
    std::uint64_t pool_switches = 0;
    /// Seconds from a job's arrival until no device works on an older one, over the last 1,000
    /// jobs.
    double switch_delay_p99 = 0;
    std::vector<MinerFigures> devices;
    MinerFigures total;
};

struct MiningEvent {
    std::string kind; ///< "connected", "disconnected", "job", "accepted", "rejected" or "message".
    std::string text;
    std::string device; ///< For a share.
};

struct MineOptions : DeviceOptions, Callbacks {
    MineOptions() { launch.max_latency = 0.02; }

    std::string algorithm = "sha256d";
    std::vector<PoolOptions> pools; ///< In order of preference.
    bool demo = false;              ///< A pool of our own on loopback, in their place.
    TlsOptions tls;
    std::string cookie_file;    ///< A node's login, which is read at each connection.
    std::string payout_address; ///< For getblocktemplate.

    bool version_rolling = true;
    bool extranonce_subscribe = true;
    bool follow_any_redirect = false;           ///< Whether a pool may send us to another host.
    unsigned vote = 0;                          ///< For Heavycoin.
    std::optional<std::uint64_t> dataset_bytes; ///< See Chain.

    std::optional<unsigned> retries; ///< Further passes down the list. Default: no end.
    // In seconds.
    double response_timeout = 10;
    double work_timeout = 180;
    double failback = 30; ///< Between attempts to return to the first pool.
    std::optional<double> time_limit;
    std::optional<double> max_celsius; ///< A card pauses there, until it is 10 degrees cooler.

    std::function<void(const MiningEvent&)> on_event;
    std::function<void(const MiningStatus&)> on_status; ///< About twice a second.
};

} // namespace sluice
