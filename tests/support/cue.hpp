// A signal that one thread gives to others, with which tests fix the order of events.
#pragma once

#include <condition_variable>
#include <mutex>

namespace sluice::test {

/// Tests use this and not std::latch, which can miss its wake-up with MinGW's GCC 12.
class Cue {
public:
    void give() {
        const std::scoped_lock lock(mutex_);
        is_given_ = true;
        given_.notify_all();
    }

    void wait() {
        std::unique_lock lock(mutex_);
        given_.wait(lock, [this] { return is_given_; });
    }

    [[nodiscard]] bool is_given() {
        const std::scoped_lock lock(mutex_);
        return is_given_;
    }

private:
    std::mutex mutex_;
    std::condition_variable given_;
    bool is_given_ = false;
};

} // namespace sluice::test
