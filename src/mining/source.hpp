// Offers a pool's jobs to the search loop, and turns the loop's hits into shares.
#pragma once

#include "engine/work_source.hpp"
#include "mining/share_counter.hpp"
#include "util/clock.hpp"

#include <deque>

namespace sluice::mining {

/// All devices lease their ranges from one series of work units, so no nonce is tested twice. Like
/// every WorkSource, it is used only under the loop's lock, and its hooks are called with that lock
/// held.
class MiningSource final : public WorkSource {
public:
    struct Hooks {
        /// May throw InputError, in which case the job is skipped with a warning.
        std::function<JobPtr(const BlockHeader&)> make_job;
        /// Says that take_shares() has something to return.
        std::function<void()> shares_ready;
        std::function<void(const std::string&)> warn;
    };
    /// Found and stale shares are counted in `shares`, which must outlive the source.
    MiningSource(Hooks hooks, ShareCounter& shares) : hooks_(std::move(hooks)), shares_(&shares) {}

    /// Replaces the current job. A job that was seen recently resumes where it stopped.
    void start(PoolJob work);
    /// Drops the current job, and counts the shares that have not been sent as stale.
    void stop();
    /// From now on, a hit whose hash is above `target` is not a share, whatever its job's target.
    void set_target(const Digest& target);
    /// Removes and returns up to `max_count` unsent shares, oldest first.
    std::vector<PoolShare> take_shares(std::size_t max_count);

    [[nodiscard]] bool has_work() const { return next().has_value(); }
    /// See MiningStatus::switch_delay_p99.
    [[nodiscard]] double switch_delay_p99() const;

    [[nodiscard]] BatchPolicy batch_policy() const override {
        return {.hits = 8, .follows_chain = true};
    }
    [[nodiscard]] std::optional<Lease> next() const override;
    void take(const Lease& lease) override;
    void finish(const Lease& lease, Findings findings) override;
    void give_back(const Lease& lease) override;

private:
    struct ActiveUnit {
        WorkUnit unit;
        JobPtr job;
        /// The value of `generation_` when the unit was opened.
        u64 generation = 0;
        unsigned leases = 0;
    };
    /// How far the leases of a job have got.
    struct ResumePoint {
        std::string identity;
        u64 serial = 0;
        std::optional<Count> next_index;
        bool is_exhausted = false;
    };

    /// Makes unit number `serial` of the current job the current unit, from the index `from` on.
    void open_unit(u64 serial, Count from);
    void report_exhaustion();
    void discard_stale_shares();
    void release(const Lease& lease);
    /// Forgets the units that are no longer in use, and records the delay of the switch to a new
    /// job once no older unit is left.
    void update_switch_delay();

    Hooks hooks_;
    ShareCounter* shares_;
    std::optional<PoolJob> work_;
    std::optional<Digest> target_;
    /// Increases whenever the current job is replaced or dropped.
    u64 generation_ = 0;
    /// Hits in units of an earlier generation than this are stale.
    u64 oldest_valid_ = 0;
    /// The current unit, and every unit of which a range is leased or was given back.
    std::map<const Job*, ActiveUnit> active_;
    /// The part of the current unit that has not been leased.
    Lease remaining_;
    /// Leases that devices gave back. They are handed out before `remaining_`.
    std::deque<Lease> returned_;
    /// One for each recent job. The last belongs to the current job.
    std::deque<ResumePoint> resume_points_;
    std::deque<PoolShare> unsent_shares_;
    std::optional<Clock::time_point> switching_since_;
    std::deque<double> switch_delays_;
};

} // namespace sluice::mining
