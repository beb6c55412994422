// Decides when a pool that sends jobs, but does not take shares, should be left.
#pragma once

#include "platform/ints.hpp"

#include <optional>
#include <string>

namespace sluice::mining {

/// A share's answer may take this many times the response timeout, because a node needs time to
/// check a block and a busy pool falls behind.
inline constexpr double share_timeout_factor = 3;

/// Watches one connection. All times are in seconds, on any one clock.
class ShareWatch {
public:
    /// The more certain it is that another pool would do better, the sooner this one is left.
    enum class Role : u8 {
        only_pool,
        has_backup,
        /// The miner has left a working backup for a pool that failed before. One rejection or one
        /// late answer makes the miner leave it again, and an accepted share proves it.
        unproven,
    };

    explicit ShareWatch(double response_timeout) : response_timeout_(response_timeout) {}

    void set_role(Role role) { role_ = role; }
    void on_sent(double now) { waiting_since_ = waiting_since_.value_or(now); }
    /// `is_waiting` says whether the share that was sent last is still unanswered.
    void on_result(double now, bool is_accepted, bool is_waiting);
    void on_job() { rejected_jobs_ += rejections_ > 0 ? 1 : 0; }

    /// Returns the reason if the pool should be left.
    [[nodiscard]] std::optional<std::string> why_to_leave(double now) const;

private:
    double response_timeout_;
    Role role_ = Role::only_pool;
    std::optional<double> waiting_since_;
    /// The shares that were rejected in a row, the jobs that came meanwhile, and the time that
    /// those rejections span.
    unsigned rejections_ = 0;
    unsigned rejected_jobs_ = 0;
    double first_rejection_ = 0;
    double last_rejection_ = 0;
};

} // namespace sluice::mining
