// One login at one pool: a codec, the transport that carries its messages, and the timeouts.
#pragma once

#include "mining/transport.hpp"

namespace sluice::mining {

/// What earlier logins have shown about a pool. Some pools ban a miner that keeps sending methods
/// that they do not know.
struct PoolMemory {
    /// The dialect in which the pool last answered a login, or null. Its extensions are still
    /// tried first, because one hang-up does not show that the pool lacks them.
    CodecMaker dialect = nullptr;
    /// How many logins in a row have since failed in that dialect.
    unsigned failed_logins = 0;
    bool refuses_extranonce_subscription = false;
};

/// Calls throw NetworkError when the pool fails or times out, and the session is then over.
class Session {
public:
    /// Tries each dialect that the pool's URL allows, or only the one that `memory` has, and
    /// returns once one has logged in and has a job, or has been redirected. Until then, bad
    /// messages are reported to `warn`.
    static std::shared_ptr<Session> open(const Pool& pool, const Login& login, PoolMemory& memory,
                                         const MineOptions& options, const std::stop_token& stop,
                                         const std::function<void(const std::string&)>& warn);

    Session(Pool pool, std::unique_ptr<Transport> transport, std::unique_ptr<Codec> codec,
            const MineOptions& options);

    /// Sends `shares` and any other message that is due, waits up to `wait` for the pool, and
    /// returns what has come from it since the last step.
    CodecOutput step(std::vector<PoolShare> shares, Seconds wait);
    void set_role(ShareWatch::Role role) { watch_.set_role(role); }
    /// Tells the pool the rate, if that is due.
    void report_rate(double hashes_per_second, const std::string& rig_id);
    /// Closes the connection. Afterwards, step() and wake() must not be called.
    void close() { transport_.reset(); }
    /// Makes step() return early. Any thread may call it.
    void wake() { transport_->wake(); }

    /// Whether the session has ended because of how the pool treats shares.
    [[nodiscard]] bool has_failed_shares() const {
        return watch_.why_to_leave(seconds_open()).has_value();
    }
    [[nodiscard]] double seconds_open() const { return seconds_since(started_); }
    [[nodiscard]] const Pool& pool() const { return pool_; }
    [[nodiscard]] const Codec& codec() const { return *codec_; }

private:
    void log_in(const std::function<void(const std::string&)>& warn);
    void exchange(Seconds wait);
    /// Sends the codec's outgoing messages, and adds the rest of its output to `collected_`.
    void flush();

    Pool pool_;
    std::unique_ptr<Transport> transport_;
    std::unique_ptr<Codec> codec_;
    double response_timeout_;
    double work_timeout_;
    CodecOutput collected_;
    ShareWatch watch_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point last_work_ = started_;
    /// The first report waits until there is a rate to report.
    double next_rate_report_ = 5;
};

} // namespace sluice::mining
