#include "engine/worker_thread.hpp"

#include "engine/worker.hpp"

#include <atomic>

namespace sluice {

struct WorkerThread::Shared {
    Shared(std::shared_ptr<Device> device, std::shared_ptr<TuningStore> store)
        : worker(std::make_unique<Worker>(std::move(device), std::move(store), is_in_batch)) {}

    std::atomic<bool> is_in_batch = false;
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
        if (!shared->worker) {
            scheduler->fail(id,
                            std::make_exception_ptr(DeviceError("it failed in the last search")));
        } else {
            shared->failed = !shared->worker->serve(*scheduler, id, options);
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

bool WorkerThread::is_lost() {
    const auto is_known_lost = [this] { return shared_->given_up || shared_->failed; };
    const auto start = Clock::now();
    // The CPU has no driver that could hang, and a slow batch there still ends.
    while (!is_known_lost() && info().backend != Backend::cpu && shared_->is_in_batch &&
           is_busy(Seconds(0.01))) {
        if (Clock::now() - start > batch_timeout_) {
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
