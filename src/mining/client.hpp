// Keeps the miner connected to the most preferred pool that works.
#pragma once

#include "mining/pool_order.hpp"
#include "mining/session.hpp"

#include <atomic>
#include <mutex>

namespace sluice::mining {

/// The side of the miner that a Client talks to. These calls come from the client's threads. Text
/// from a pool has been made printable, and has had any password removed.
class ClientListener {
public:
    virtual ~ClientListener() = default;

    virtual void on_connected(const Pool& pool, const std::string& dialect) = 0;
    /// All jobs are now invalid, and the `unanswered` shares will never get an answer. `why` is
    /// empty if there is nothing to report.
    virtual void on_disconnected(const std::string& why,
                                 const std::vector<PoolShare>& unanswered) = 0;
    /// Returns the reason if the miner cannot work on the block. Two threads may call it at once.
    [[nodiscard]] virtual std::optional<std::string>
    why_unusable(const BlockHeader& block) const = 0;
    virtual void on_job(PoolJob work) = 0;
    /// Shares must meet this target from now on, whichever job they are for.
    virtual void on_target(const Digest& target) = 0;
    /// Removes and returns up to `max_count` shares that wait to be sent, oldest first.
    virtual std::vector<PoolShare> take_shares(std::size_t max_count) = 0;
    virtual void on_share_result(const ShareResult& result) = 0;
    /// The pool has answered so many later shares that no answer to this one is expected.
    virtual void on_share_lost(const PoolShare& share) = 0;
    /// The pool has sent a message for the user.
    virtual void on_message(const std::string& message) = 0;
    virtual void warn(const std::string& text) = 0;
    /// Every pool has failed and no retries are left, so the client has stopped.
    virtual void on_pools_exhausted(const std::string& why) = 0;
};

/// Moves to the next pool when one fails, as PoolOrder decides. After the last pool it waits before
/// it starts again, twice as long each time, from 1 to 30 s. While it mines on a backup, a second
/// thread keeps trying the first pool, and the client returns there once that pool has a job.
class Client {
public:
    /// Throws InputError for a URL, a login or a timeout that cannot work. `options` must outlive
    /// the client. `agent` is the name and version that pools are told.
    Client(const std::vector<PoolOptions>& pools, const MineOptions& options, std::string agent);

    /// Exchanges jobs and shares between the pools and `listener`, until a stop is requested or no
    /// pool is left. Call it once, on a thread of its own.
    void run(ClientListener& listener, const std::stop_token& stop);
    /// Tells the client that shares are waiting. Any thread may call it.
    void wake();
    /// Sets the rate that pools are told, if the user wants that. Any thread may call it.
    void set_rate(double hashes_per_second) { rate_ = hashes_per_second; }

private:
    /// What has happened since the miner last chose a pool, including where that redirected it.
    struct PoolAttempt {
        Clock::time_point opened = Clock::now();
        ShareWatch::Role role = ShareWatch::Role::only_pool;
        bool has_sent_share = false;
        /// Whether a share has been sent since the pool last accepted one.
        bool awaits_accepted_share = false;
        /// Whether the pool accepted the share that it answered last.
        bool accepts_shares = false;
        unsigned redirects_in_a_row = 0;
        double redirect_seconds = 0; ///< The waits that those redirects have asked for.
    };
    struct PoolFailure {
        std::string message;
        /// Whether the connection lasted long enough to reset the count of retries.
        bool has_lasted = false;
        /// Whether it took shares, as far as is known, until its connection ended.
        bool was_working = false;
    };
    /// Returns when the pool fails or a stop is requested.
    PoolFailure mine_on_current_pool(bool follows_working_pool, const std::stop_token& stop);
    /// Returns the session that replaces this one after a redirect or a failback. Throws if the
    /// session fails or a stop is requested.
    std::shared_ptr<Session> run_session(const std::shared_ptr<Session>& session,
                                         const std::stop_token& stop);
    /// Keeps trying the first pool, after a wait of `delay`. Returns null once a stop is requested.
    std::shared_ptr<Session> reach_first_pool(Seconds delay, const std::stop_token& stop);
    std::shared_ptr<Session> follow_redirect(Session& from, const Pool& to, double wait_seconds,
                                             const std::stop_token& stop);
    void begin_attempt(bool follows_working_pool);
    /// Sets the session that wake() wakes.
    void set_active_session(const std::shared_ptr<Session>& session);
    void forward_output(CodecOutput& output, const Pool& pool);
    /// Connects and logs in. `pool` is the one at `pool_index` in the list, or where that one
    /// redirected the miner.
    std::shared_ptr<Session> open(std::size_t pool_index, Pool pool, const std::stop_token& stop);
    /// Returns the pool to move to, or warns and returns `nullopt` if the redirect is not allowed.
    [[nodiscard]] std::optional<Pool> redirected(const Pool& pool, const net::Endpoint& to);
    /// Returns a pool's text without passwords, shortened and printable.
    [[nodiscard]] std::string sanitized(std::string text) const;

    const MineOptions* options_;
    const Coin* coin_;
    Login login_;
    std::vector<Pool> pools_;
    ClientListener* listener_ = nullptr;
    std::size_t current_ = 0;
    Clock::time_point started_ = Clock::now();
    PoolOrder order_;
    PoolAttempt attempt_;
    /// One for each pool. The failback thread uses the first, and only while a backup is current.
    std::vector<PoolMemory> memories_;
    std::atomic<double> rate_ = 0;
    std::string rig_id_;
    /// Guards the two members below.
    mutable std::mutex mutex_;
    std::string cookie_secret_;
    std::weak_ptr<Session> session_;
};

} // namespace sluice::mining
