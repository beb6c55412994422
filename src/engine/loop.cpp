#include "engine/loop.hpp"

#include "core/callbacks.hpp"

namespace sluice {
namespace {

constexpr double poll_seconds = 0.02;

std::vector<std::string> ids_of(const WorkerThreads& worker_threads) {
    std::vector<std::string> ids;
    for (const auto& worker_thread : worker_threads) {
        ids.push_back(worker_thread->info().id);
    }
    return ids;
}

} // namespace

Loop::Loop(const WorkerThreads& worker_threads, WorkSource& source, const DeviceOptions& options,
           Callbacks callbacks, Supervision supervision)
    : options_(options), callbacks_(std::move(callbacks)),
      scheduler_(std::make_shared<Scheduler>(source, ids_of(worker_threads))),
      devices_(worker_threads, scheduler_, options.launch, std::move(supervision)) {
    try {
        devices_.start_all();
    } catch (...) {
        scheduler_->close();
        throw;
    }
}

Loop::~Loop() { scheduler_->close(); }

bool Loop::wait(double seconds) {
    devices_.update(scheduler_->wait(Seconds(std::clamp(seconds, 0.0, poll_seconds)),
                                     options_.device_timeout, devices_.batch_calls()));
    deliver_notices();
    if (callbacks_.on_build) {
        const Scheduler::Snapshot now = snapshot();
        for (std::size_t device = 0; device < now.devices.size(); ++device) {
            if (const auto& build = now.activities[device].build) {
                callbacks_.on_build(now.devices[device].id, *build);
                break;
            }
        }
    }
    return !wants_stop(callbacks_);
}

void Loop::drain() {
    devices_.finish(scheduler_->drain(batch_timeout_after_search(options_.launch)));
    deliver_notices();
}

void Loop::deliver_notices() {
    for (const std::string& notice : scheduler_->take_notices()) {
        notify(callbacks_, notice);
    }
}

} // namespace sluice
