// Owns the life of each device in a loop: its start, its failure and its restarts.
#pragma once

#include "engine/restart_policy.hpp"
#include "engine/worker_thread.hpp"

namespace sluice {

/// Opens a device afresh, and returns its new worker.
using DeviceOpener = std::function<std::shared_ptr<WorkerThread>(const DeviceInfo&)>;

/// How the miner's use of its devices differs from a search's.
struct Supervision {
    /// If this is set, a device that fails is restarted through it.
    DeviceOpener reopen{};
    /// Each device's own launch settings. If there are none, all have those of the DeviceOptions.
    std::vector<LaunchOptions> launches{};
};

/// Only the loop's owner may use it.
class DeviceSupervisor {
public:
    DeviceSupervisor(const WorkerThreads& workers, std::shared_ptr<Scheduler> scheduler,
                     const LaunchOptions& launch, Supervision supervision);

    void start_all();

    /// Gives up the devices that have just failed, and restarts those whose wait is over. Throws
    /// DeviceError if no device works and none is likely to work again.
    void update(const std::vector<Scheduler::Failure>& failures);

    /// Gives up and reports the devices that failed as the work ended.
    void finish(const std::vector<Scheduler::Failure>& failures);

    /// Returns each device's WorkerThread::batch_call. It is empty unless devices are restarted,
    /// because the self-test of a user's function may be slow.
    [[nodiscard]] std::vector<u64> batch_calls() const;

private:
    enum class State : u8 { running, awaiting_restart, lost };
    struct Supervised {
        std::shared_ptr<WorkerThread> worker;
        LaunchOptions launch;
        State state = State::running;
        RestartPolicy policy{};
        std::string failure{};
    };

    Supervised& give_up(const Scheduler::Failure& failure);
    /// Returns a notice of the failure, and of what happens next.
    std::string handle(const Scheduler::Failure& failure);
    void restart(std::size_t number);

    std::shared_ptr<Scheduler> scheduler_;
    DeviceOpener reopen_;
    std::vector<Supervised> devices_;
    WorkerThreads replaced_; // They are kept until their threads end, so that nothing waits.
    Clock::time_point started_ = Clock::now();
};

} // namespace sluice
