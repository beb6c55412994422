// Decides which pool to try next, and how long to stay away from one that has wasted shares.
#pragma once

#include <optional>
#include <vector>

namespace sluice::mining {

/// The pools are tried in passes, each of them once in a pass. A pool that lets the miner log in
/// and then fails is avoided for a time, which doubles with each such failure until it accepts a
/// share. A pool that is avoided comes last in a pass. All times are in seconds, on any one clock.
class PoolOrder {
public:
    static constexpr unsigned max_doublings = 6;

    PoolOrder(std::size_t pools, double failback) : failback_(failback), pools_(pools) {}

    /// Returns the pool to try now. Once all have been tried it returns `nullopt`, and a new pass
    /// begins.
    std::optional<std::size_t> next(double now);
    /// The miner has returned to the first pool, which begins a new pass.
    void on_failback();

    void on_accepted_share(std::size_t pool) { pools_[pool].failures = 0; }
    /// A pool that was working has lost its connection. It is a better choice than one that is
    /// avoided, so if only those are left then the pass ends.
    void on_working_pool_lost() { has_working_pool_ = true; }
    /// The pool has failed after the login.
    void on_wasted_work(std::size_t pool, double now);

    /// Whether the pool has failed in that way, and has accepted no share since.
    [[nodiscard]] bool is_suspect(std::size_t pool) const { return pools_[pool].failures > 0; }
    /// Returns how long to wait before trying to return to the first pool.
    [[nodiscard]] double failback_wait(double now) const;

private:
    struct Record {
        bool is_tried = false;
        unsigned failures = 0;
        double avoided_until = 0;
    };

    void begin_pass();

    double failback_;
    std::vector<Record> pools_;
    bool has_working_pool_ = false;
};

} // namespace sluice::mining
