#include "cli/log_queue.hpp"

#include "sluice/types.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace sluice::cli {
namespace {

constexpr std::size_t max_queued_bytes = std::size_t{256} << 10U;

} // namespace

struct LogQueue::Shared {
    struct Line {
        std::string text;
        u64 dropped_before = 0; ///< The lines that found no room just before this one.
    };

    void run(const Output& output) {
        std::unique_lock lock(mutex);
        while (true) {
            changed.wait(lock, [&] { return is_closed || !lines.empty() || status; });
            if (is_closed) {
                return;
            }
            is_writing = true;
            lines.empty() ? write_status(output, lock) : write_line(output, lock);
            is_writing = false;
            ++writes;
            changed.notify_all();
        }
    }

    void write_status(const Output& output, std::unique_lock<std::mutex>& lock) {
        const std::string text = std::exchange(status, std::nullopt).value_or("");
        lock.unlock();
        output.show_status(text);
        lock.lock();
    }

    void write_line(const Output& output, std::unique_lock<std::mutex>& lock) {
        const Line line = std::move(lines.front());
        lines.pop_front();
        queued_bytes -= line.text.size();
        lock.unlock();
        unreported += line.dropped_before;
        if (unreported > 0 && output.write(output.describe_loss(unreported))) {
            unreported = 0;
        }
        const u64 lost = output.write(line.text) ? 0 : 1;
        unreported += lost;
        lock.lock();
        dropped += lost;
    }

    u64 unreported = 0; // Only the writing thread uses this.

    std::mutex mutex;
    std::condition_variable changed;
    std::deque<Line> lines;
    std::size_t queued_bytes = 0;
    std::optional<std::string> status;
    u64 dropped = 0;
    u64 dropped_since_last_line = 0;
    u64 writes = 0;
    bool is_writing = false;
    bool is_closed = false;
};

LogQueue::LogQueue(Output output) : shared_(std::make_shared<Shared>()) {
    try {
        std::thread([shared = shared_, own = std::move(output)] { shared->run(own); }).detach();
    } catch (const std::system_error& error) {
        throw Error("could not start a thread for the log: " + error.code().message());
    }
}

LogQueue::~LogQueue() {
    flush();
    const std::scoped_lock lock(shared_->mutex);
    shared_->is_closed = true;
    shared_->changed.notify_all();
}

void LogQueue::add(std::string line) {
    const std::scoped_lock lock(shared_->mutex);
    if (shared_->queued_bytes > max_queued_bytes) {
        ++shared_->dropped;
        ++shared_->dropped_since_last_line;
        return;
    }
    shared_->queued_bytes += line.size();
    shared_->lines.push_back({std::move(line), std::exchange(shared_->dropped_since_last_line, 0)});
    shared_->changed.notify_all();
}

void LogQueue::set_status(std::string text) {
    const std::scoped_lock lock(shared_->mutex);
    shared_->status = std::move(text);
    shared_->changed.notify_all();
}

bool LogQueue::flush() {
    std::unique_lock lock(shared_->mutex);
    shared_->status.reset();
    while (shared_->is_writing || !shared_->lines.empty()) {
        const u64 writes = shared_->writes;
        if (!shared_->changed.wait_for(lock, Seconds(1),
                                       [&] { return shared_->writes != writes; })) {
            return false;
        }
    }
    return true;
}

u64 LogQueue::dropped() const {
    const std::scoped_lock lock(shared_->mutex);
    return shared_->dropped;
}

} // namespace sluice::cli
