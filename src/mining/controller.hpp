// Connects the pool client to the search loop, and reports on both.
#pragma once

#include "core/algorithm.hpp"
#include "engine/loop.hpp"
#include "mining/client.hpp"
#include "mining/figures.hpp"
#include "mining/sensors.hpp"
#include "mining/source.hpp"
#include "mining/temperature_limit.hpp"

namespace sluice::mining {

/// Three kinds of thread meet here. The client's threads bring jobs and take shares, the workers
/// take leases from the source and return hits, and the thread that calls run() reports. What they
/// share is guarded by the search loop's lock. Events are queued, so that the user's callbacks run
/// only on the thread that calls run(), with no lock held.
class MiningController final : private ClientListener {
public:
    /// Starts the workers, which idle until there is a job. `algorithm`, `options` and `client`
    /// must outlive the controller.
    MiningController(const Algorithm& algorithm, const MineOptions& options,
                     const WorkerThreads& workers, Supervision supervision,
                     const SensorReader& read_sensors, Client& client);

    /// Runs the client on a new thread and mines, as described for mine(). Call it once.
    MiningStatus run();

private:
    // These are called by the client's threads.
    void on_connected(const Pool& pool, const std::string& dialect) override;
    void on_disconnected(const std::string& why, const std::vector<PoolShare>& unanswered) override;
    void on_job(PoolJob job) override;
    void on_target(const Digest& target) override;
    void on_share_result(const ShareResult& result) override;
    void on_share_lost(const PoolShare& share) override;
    void on_message(const std::string& message) override;
    void on_pools_exhausted(const std::string& why) override;
    void warn(const std::string& text) override;
    std::vector<PoolShare> take_shares(std::size_t max_count) override;
    [[nodiscard]] std::optional<std::string> why_unusable(const BlockHeader& block) const override;

    /// Delivers events and reports until the user stops the miner or the time limit passes.
    void supervise();
    /// Starts no more batches, and waits up to a second for the pool to answer the last shares.
    void finish_shares();
    /// Applies the temperature limit, delivers the events and the status, and returns the status.
    MiningStatus report();
    /// Returns the status without the rates, the sensors and the total. The lock must be held.
    [[nodiscard]] MiningStatus locked_status(const Scheduler::Snapshot& snapshot) const;
    void apply_sensors(std::size_t device, MinerFigures& figures);

    /// The lock must be held. An event with an empty kind is a warning, for `on_notice`.
    void queue_event(MiningEvent event);
    void queue_warning(const std::string& text) { queue_event({"", text, ""}); }
    void deliver_events();

    // These never change.
    const Algorithm* algorithm_;
    const MineOptions* options_;
    std::vector<DeviceInfo> devices_;
    Client* client_;
    Clock::time_point started_ = Clock::now();

    /// What the thread that calls run() keeps for one device.
    struct DeviceWatch {
        DeviceWatch(const DeviceInfo& device, const SensorReader& read_sensors,
                    std::optional<double> max_celsius)
            : sensors(device, read_sensors), temperature_limit(max_celsius) {}

        SensorWatch sensors;
        TemperatureLimit temperature_limit;
        bool has_temperature = true; ///< It starts true, so that a missing sensor gets a warning.
        RecentRate rate;
        u64 reported_restarts = 0;
    };
    std::deque<DeviceWatch> watches_;

    // These are guarded by the loop's lock.
    MiningStatus pool_status_; ///< Only the fields that describe the pool are set.
    std::optional<Clock::time_point> last_accepted_;
    std::vector<MiningEvent> events_;
    std::optional<std::string> last_pool_failure_; ///< Set once no pool is left to try.
    ShareCounter shares_;
    MiningSource source_;

    /// The loop comes last, because its workers use the members above for as long as it lives.
    Loop loop_;
};

} // namespace sluice::mining
