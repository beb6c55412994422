// Writes a log on a thread of its own, so that a full pipe or a stuck disk cannot stop the miner.
#pragma once

#include "platform/ints.hpp"
#include "util/clock.hpp"

#include <functional>
#include <memory>
#include <string>

namespace sluice::cli {

/// A line is dropped and counted if 256 KiB are waiting already, or if it cannot be written. The
/// next line that is written follows a note of how many were lost.
class LogQueue {
public:
    /// The thread may outlive the queue, so these must own whatever they use.
    struct Output {
        /// Writes one line, and returns whether it did.
        std::function<bool(const std::string&)> write;
        /// Words the note about so many lost lines.
        std::function<std::string(u64)> describe_loss;
        /// Replaces the status line, if there is one.
        std::function<void(const std::string&)> show_status{};
    };

    explicit LogQueue(Output output);
    LogQueue(const LogQueue&) = delete;
    LogQueue& operator=(const LogQueue&) = delete;
    /// Does what flush() does, and does not wait for the thread.
    ~LogQueue();

    void add(std::string line);
    void set_status(std::string text);
    /// Waits until every line is written, or until none has been for a second. Returns whether all
    /// were.
    bool flush();

    [[nodiscard]] u64 dropped() const;

private:
    struct Shared;

    std::shared_ptr<Shared> shared_;
};

} // namespace sluice::cli
