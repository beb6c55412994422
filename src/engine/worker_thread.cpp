#include "engine/worker_thread.hpp"

#include "engine/watched_device.hpp"
#include "engine/worker.hpp"

#include <atomic>
#include <utility>

namespace sluice {

struct WorkerThread::Shared {
    Shared(std::shared_ptr<Device> device, std::shared_ptr<TuningStore> store)
        : worker(std::make_unique<Worker>(watched(std::move(device), batches), std::move(store))) {}

    BatchWatch batches;
    std::atomic<bool> failed = false;
    std::atomic<bool> given_up = false;
    std::unique_ptr<Worker> worker;
};

WorkerThread::WorkerThread(std::shared_ptr<Device> device, std::shared_ptr<TuningStore> store)
    : device_(std::move(device)), shared_(std::make_shared<Shared>(device_, std::move(store))) {}

WorkerThread::~WorkerThread() {
    if (!thread_.joinable()) {
        return;
    }
    const bool has_hung = is_lost() && !shared_->failed;
    if (finished_.wait_for(Seconds(has_hung ? 0 : 60)) == std::future_status::ready) {
        thread_.join();
    } else {
        thread_.detach();
    }
}

void WorkerThread::start(std::shared_ptr<Scheduler> scheduler, WorkerId id,
                         const LaunchOptions& options) {
    batch_timeout_ = batch_timeout_after_search(options);
    std::promise<void> finished;
    finished_ = finished.get_future();
    thread_ = std::thread([shared = shared_, scheduler = std::move(scheduler), id, options,
                           finished = std::move(finished), earlier = std::move(thread_)]() mutable {
        if (earlier.joinable()) {
            earlier.join();
        }
        const std::exception_ptr failure =
            shared->worker ? shared->worker->serve(*scheduler, id, options)
                           : std::make_exception_ptr(DeviceError("it failed in the last search"));
        if (failure) {
            // This is set first, or the destructor could take the failure for a hang.
            shared->failed = true;
            scheduler->fail(id, failure);
        }
        // Freeing a broken device's memory may block, so that is done on this thread.
        if (shared->failed || shared->given_up) {
            shared->worker.reset();
        }
        finished.set_value();
    });
}

bool WorkerThread::is_busy(Seconds wait) const {
    return finished_.valid() && finished_.wait_for(wait) != std::future_status::ready;
}

u64 WorkerThread::batch_call() const { return shared_->batches.current_call(); }

bool WorkerThread::is_lost() {
    const auto is_known_lost = [this] { return shared_->given_up || shared_->failed; };
    u64 call = 0;
    auto call_seen = Clock::now();
    while (!is_known_lost() && batch_call() != 0 && is_busy(Seconds(0.01))) {
        if (const u64 now = batch_call(); std::exchange(call, now) != now) {
            call_seen = Clock::now();
        } else if (Clock::now() - call_seen > batch_timeout_) {
            give_up();
        }
    }
    return is_known_lost();
}

void WorkerThread::give_up() {
    shared_->given_up = true;
    device_->abandon();
}

} // namespace sluice
