#include "backend/cpu/thread_pool.hpp"

namespace sluice::cpu {

ThreadPool::~ThreadPool() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

std::future<void> ThreadPool::submit(std::function<void()> task) {
    if (max_threads_ == 0) {
        std::packaged_task<void()> now(std::move(task));
        now();
        return now.get_future();
    }
    const std::scoped_lock lock(mutex_);
    if (queue_.size() >= idle_threads_ && threads_.size() < max_threads_) {
        threads_.emplace_back([this] { run_tasks(); });
    }
    changed_.notify_one();
    return queue_.emplace_back(std::move(task)).get_future();
}

void ThreadPool::run_tasks() {
    std::unique_lock lock(mutex_);
    while (true) {
        ++idle_threads_;
        changed_.wait(lock, [&] { return closing_ || !queue_.empty(); });
        --idle_threads_;
        if (queue_.empty()) {
            return;
        }
        std::packaged_task<void()> task = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        task();
        lock.lock();
    }
}

} // namespace sluice::cpu
