// The options and the reports of Engine::mine, which mines for a pool or a node.
#pragma once

#include "sluice/search.hpp"

namespace sluice {

/// A pool or a node could not be reached, or refused the miner, or the system refused a socket or a
/// thread that the miner needs.
class NetworkError : public Error {
public:
    using Error::Error;
};

/// One pool or node, and the login for it.
struct PoolOptions {
    /// [scheme://][user[:password]@]host:port[/path]. docs/switching.md lists the schemes.
    std::string url;
    /// Sent unchanged, unless the URL has a user. A Stratum pool needs one or the other.
    std::string user;
    /// Sent unchanged, unless the URL has a password.
    std::string password;
    /// The rig's name at the pool. It is added to the user in the way that the dialect expects.
    std::string worker{};
    /// Uses TLS even if the URL's scheme does not ask for it.
    bool tls = false;
};

/// How the certificate of every TLS pool in the list is checked. By default, it must come from one
/// of the system's authorities and match the host's name. Setting either field when no URL uses TLS
/// is an InputError.
struct TlsOptions {
    /// A PEM file of authorities to trust instead of the system's.
    std::string ca_file;
    /// The SHA-256 of the only certificate to accept. Its authority and its name are not checked.
    std::optional<Digest> fingerprint;
};

/// The outcomes of shares since mining began. Each share that is found is later counted as
/// accepted, rejected or stale; until then it is in `found` alone.
struct ShareCounts {
    /// Hits that the reference confirmed.
    std::uint64_t found = 0;
    /// Shares that the pool accepted.
    std::uint64_t accepted = 0;
    /// Shares that the pool rejected.
    std::uint64_t rejected = 0;
    /// Shares that a new job or a lost connection made useless, or that the pool never answered.
    std::uint64_t stale = 0;
    /// Hits that a device reported and the reference refused. They are not in `found`.
    std::uint64_t failed_verification = 0;
    /// `rejected`, split by the pool's reason. Past 32 reasons on a device, they count as "other".
    std::map<std::string, std::uint64_t> rejections;
};

/// The state of one device, or the total over all devices.
struct MinerFigures {
    /// The device's id, such as "cuda:0", or "total".
    std::string id;
    /// The device's model. It is empty for the total.
    std::string name;
    /// "mining", "idle" (there is no work), "preparing" (compiling or building a DAG), "too hot" or
    /// "failed" (it may be waiting for a restart). The total is "mining" if any device is, and
    /// "failed" only if all are.
    std::string state;
    /// Why the device failed. It is empty if the device has not, and for the total.
    std::string error;
    /// Hashes per second over the last ten seconds.
    double rate = 0;
    /// The hashes per second that the accepted shares imply, since mining began.
    double accepted_rate = 0;
    ShareCounts shares;
    /// The chip's temperature, if the card reports it. The total has none.
    std::optional<double> celsius;
    /// The card's power, if it reports it. The total is the sum over the cards that have one.
    std::optional<double> watts;
    /// The fan's speed and the two clocks, if the card reports them. The total has none.
    std::optional<double> fan_percent{};
    std::optional<double> core_mhz{};
    std::optional<double> memory_mhz{};
    /// `rate` divided by `watts`. The total covers only the cards that report their power.
    std::optional<double> hashes_per_joule{};
    /// As in DeviceInfo. It is empty for the total.
    std::string pci_address{};
    /// How often the device has been restarted after a failure.
    std::uint64_t restarts = 0;
};

/// The state of the miner at one moment. Text from a pool is escaped to printable ASCII, and any
/// password of three or more characters in it is replaced by "***".
struct MiningStatus {
    /// The name of the algorithm, as in MineOptions.
    std::string algorithm;
    /// The "host:port" of the current or last pool. It is empty before the first connection.
    std::string pool;
    /// The protocol that is spoken with that pool, such as "Stratum v1".
    std::string dialect;
    /// Whether the miner is logged in to that pool now.
    bool connected = false;
    /// The time since mining began.
    double seconds = 0;
    /// The number of jobs that were started, from all pools.
    std::uint64_t jobs = 0;
    /// How often the miner has connected to another host or port than the one before.
    std::uint64_t pool_switches = 0;
    /// The seconds from a job's arrival until no device works on an older job: the 99th percentile
    /// of the last 1,000 jobs.
    double switch_delay_p99 = 0;
    /// One entry for each selected device, including any that has failed.
    std::vector<MinerFigures> devices;
    /// The sum over `devices`.
    MinerFigures total;
    /// The rig's name in the current login, or empty if it has none.
    std::string worker{};
    /// The difficulty that the pool asks for. On this scale, which is Bitcoin's, a share of
    /// difficulty 1 takes about 2^32 hashes.
    std::optional<double> difficulty{};
    /// The seconds that the pool took to answer the last share.
    std::optional<double> latency{};
    /// The highest difficulty that an accepted share has reached.
    std::optional<double> best_share{};
    /// The seconds since a share was last accepted.
    std::optional<double> seconds_since_share{};
    /// The lines that the program could not write to its log. The library leaves this at 0.
    std::uint64_t dropped_log_lines = 0;
};

/// Something that happened at the pool or to a device. Its text is made safe as MiningStatus
/// describes.
struct MiningEvent {
    /// "connected", "disconnected", "job", "difficulty", "accepted", "rejected", "message" or
    /// "restarted".
    std::string kind;
    /// The pool and its dialect for "connected", the cause for "disconnected", the job's name for
    /// "job", and the pool's own words for "rejected" and "message". It is empty for "accepted".
    /// For "difficulty" it is the new value, and for "restarted" the count of restarts.
    std::string text;
    /// For "accepted" and "rejected", the id of the device that found the share. For "restarted",
    /// that of the device. Otherwise empty.
    std::string device;

    struct ShareDetails {
        double difficulty = 0;      ///< The difficulty that the share's hash reached.
        double latency = 0;         ///< The seconds from sending the share to the answer.
        std::uint64_t accepted = 0; ///< The miner's totals, including this share.
        std::uint64_t rejected = 0;
    };
    /// It is set for "accepted" and "rejected".
    std::optional<ShareDetails> share{};
};

/// What to mine, where, and for how long. All callbacks run on the thread that called Engine::mine,
/// and warnings go to `on_notice`.
struct MineOptions : DeviceOptions, Callbacks {
    /// Lowers the latency to 20 ms, so that devices move to a new job quickly, and the device
    /// timeout to 10 s, so that one that hangs is soon restarted.
    MineOptions() {
        launch.max_latency = 0.02;
        device_timeout = 10;
    }

    /// docs/mining.md lists the algorithms.
    std::string algorithm = "sha256d";
    /// The pools in order of preference. At least one is required, unless `demo` is set.
    std::vector<PoolOptions> pools;
    /// Mines on a built-in pool on loopback. `pools` must then be empty.
    bool demo = false;
    TlsOptions tls;
    /// A node's cookie file, which holds "user:password". It is read at each connection, and
    /// replaces the login of each node whose URL has none.
    std::string cookie_file;
    /// The address that gets each block's reward. For sha256d on a node, either this or
    /// `payout_script` is required. For firopow on a node, this is.
    std::string payout_address;

    /// Asks a Stratum v1 pool for version rolling (BIP 310).
    bool version_rolling = true;
    /// Sends mining.extranonce.subscribe, which lets a pool change the extranonce.
    bool extranonce_subscribe = true;
    /// Lets a pool redirect the miner to another host. It may always redirect to another port.
    bool follow_any_redirect = false;
    /// Heavycoin's vote on the block reward, up to 65535. It is lowered to the pool's limit.
    unsigned vote = 0;
    /// Uses a DAG of this size instead of the real one (for tests).
    std::optional<std::uint64_t> dataset_bytes;

    /// How many more times to go down the list of pools after all have failed, before throwing
    /// NetworkError. The count starts again after a connection that lasted 10 seconds. By default
    /// there is no limit.
    std::optional<unsigned> retries;
    // The next three are in seconds, above 0 and at most a million.
    /// How long a connection or a login may take. A share's answer may take three times as long.
    double response_timeout = 10;
    /// The miner leaves a pool that sends no new job for this long.
    double work_timeout = 180;
    /// The time between attempts to return to the first pool while a backup is in use. It doubles,
    /// up to six times, whenever that pool fails again before it has accepted a share.
    double failback = 30;
    /// Mining ends normally after this many seconds. By default it goes on until it is stopped.
    std::optional<double> time_limit;
    /// A card that reaches this temperature pauses until it is 10 degrees cooler.
    std::optional<double> max_celsius;

    /// Receives each event, in order. If 10,000 are waiting, further ones are dropped.
    std::function<void(const MiningEvent&)> on_event;
    /// Receives the status at the start, about twice a second, and at the end, even when a
    /// NetworkError or a DeviceError ends the mining.
    std::function<void(const MiningStatus&)> on_status;

    /// A SOCKS5 proxy for every pool and node: [socks5://][user:password@]host:port. The proxy
    /// looks up their names.
    std::string proxy;
    /// The output script that gets each block's reward, in place of `payout_address`.
    Bytes payout_script;
    /// Tells the pool the hash rate once a minute, if the dialect has a way to.
    bool report_hashrate = false;
    /// Launch settings that replace `launch` on the selected GPUs, in order. The last one also
    /// applies to any further GPUs.
    std::vector<LaunchOptions> gpu_launches;
    /// Restarts a device that fails or hangs, after a wait that doubles from 1 to 60 s.
    bool restart_devices = true;
    /// The path of the sluice program, of the same version as the library. If it is set, each GPU
    /// is driven by a process of that program. Otherwise a CUDA card cannot recover from a fault,
    /// and a card that hangs keeps its memory.
    std::string device_program;
};

} // namespace sluice
