#include "engine/device_supervisor.hpp"

#include <algorithm>
#include <utility>

namespace sluice {

DeviceSupervisor::DeviceSupervisor(const WorkerThreads& workers,
                                   std::shared_ptr<Scheduler> scheduler,
                                   const LaunchOptions& launch, Supervision supervision)
    : scheduler_(std::move(scheduler)), reopen_(std::move(supervision.reopen)) {
    supervision.launches.resize(workers.size(), launch);
    for (std::size_t number = 0; number < workers.size(); ++number) {
        devices_.push_back({workers[number], supervision.launches[number]});
    }
}

void DeviceSupervisor::start_all() {
    for (std::size_t number = 0; number < devices_.size(); ++number) {
        devices_[number].worker->start(scheduler_, {number}, devices_[number].launch);
    }
}

void DeviceSupervisor::update(const std::vector<Scheduler::Failure>& failures) {
    if (scheduler_->is_done()) {
        finish(failures);
        return;
    }
    std::vector<std::string> notices(failures.size());
    std::ranges::transform(failures, notices.begin(),
                           [this](const Scheduler::Failure& failure) { return handle(failure); });
    std::vector<std::string> errors;
    for (const Supervised& device : devices_) {
        if (device.state == State::lost ||
            (device.state == State::awaiting_restart && device.policy.is_hopeless())) {
            errors.push_back(device.failure);
        }
    }
    if (errors.size() == devices_.size()) {
        throw DeviceError(join(errors, "; "));
    }
    for (const std::string& notice : notices) {
        scheduler_->add_notice(notice);
    }
    for (std::size_t number = 0; number < devices_.size(); ++number) {
        if (devices_[number].state == State::awaiting_restart &&
            devices_[number].policy.is_due(seconds_since(started_))) {
            restart(number);
        }
    }
    std::erase_if(replaced_, [](const auto& worker) { return !worker->is_busy(Seconds(0)); });
}

void DeviceSupervisor::finish(const std::vector<Scheduler::Failure>& failures) {
    for (const Scheduler::Failure& failure : failures) {
        scheduler_->add_notice(give_up(failure).failure);
    }
}

std::vector<u64> DeviceSupervisor::batch_calls() const {
    std::vector<u64> calls(reopen_ ? devices_.size() : 0);
    for (std::size_t number = 0; number < calls.size(); ++number) {
        calls[number] = devices_[number].worker->batch_call();
    }
    return calls;
}

DeviceSupervisor::Supervised& DeviceSupervisor::give_up(const Scheduler::Failure& failure) {
    Supervised& device = devices_[failure.device];
    device.worker->give_up();
    device.state = State::lost;
    device.failure = format("{} failed: {}", device.worker->info().id, failure.cause);
    return device;
}

std::string DeviceSupervisor::handle(const Scheduler::Failure& failure) {
    Supervised& device = give_up(failure);
    if (!reopen_ || failure.needs_new_process) {
        return device.failure + "; the other devices take over its work";
    }
    device.state = State::awaiting_restart;
    const double delay = device.policy.on_failure(seconds_since(started_), failure.had_worked);
    return format("{}; it will be restarted in {}", device.failure, duration_text(delay));
}

void DeviceSupervisor::restart(std::size_t number) {
    Supervised& device = devices_[number];
    const WorkerId id = scheduler_->readmit(number);
    device.state = State::running;
    try {
        replaced_.push_back(std::exchange(device.worker, reopen_(device.worker->info())));
        device.worker->start(scheduler_, id, device.launch);
    } catch (const std::exception&) {
        scheduler_->fail(id, std::current_exception());
    }
}

} // namespace sluice
