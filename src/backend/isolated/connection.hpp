// The miner's side of its connection to the process that drives a GPU.
#pragma once

#include "backend/isolated/messages.hpp"

#include <condition_variable>
#include <map>
#include <mutex>

namespace sluice::isolated {

/// Several threads may make calls at once. A thread of the connection's own reads the replies, and
/// keeps the connection alive until the process has ended.
class Connection {
public:
    /// Starts the process. Throws DeviceError if that fails.
    static std::shared_ptr<Connection> open(const std::string& program,
                                            const std::vector<std::string>& arguments);

    explicit Connection(std::unique_ptr<ChildProcess> process) : process_(std::move(process)) {}

    struct Reply {
        u64 number; ///< The request's number, which names any object that it made.
        Message value;
    };
    /// Waits for the reply. Throws what the call threw in the process, or DeviceError if the
    /// process has ended.
    Reply call(Operation operation, const Message& arguments);

    /// Ends the process, and makes every call throw. It does not block.
    void close();

private:
    void read_replies();
    void fail(const std::string& why);

    std::unique_ptr<ChildProcess> process_;
    std::mutex sending_;
    std::mutex mutex_; ///< Guards the members below.
    std::condition_variable changed_;
    u64 last_number_ = 0;
    std::map<u64, Message> replies_;
    std::optional<std::string> failure_;
};

} // namespace sluice::isolated
