// The threads that run the CPU's kernels.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace sluice::cpu {

/// Runs tasks in the order in which they were submitted. A thread is started only when there is a
/// task for it. A pool of no threads runs each task inside submit().
class ThreadPool {
public:
    explicit ThreadPool(unsigned threads) : max_threads_(threads) {}
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    /// Waits for every submitted task to finish.
    ~ThreadPool();

    std::future<void> submit(std::function<void()> task);

private:
    void run_tasks();

    unsigned max_threads_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::packaged_task<void()>> queue_;
    std::size_t idle_threads_ = 0;
    bool closing_ = false;
    std::vector<std::thread> threads_;
};

} // namespace sluice::cpu
