#include "backend/isolated/connection.hpp"

#include <thread>

namespace sluice::isolated {

std::shared_ptr<Connection> Connection::open(const std::string& program,
                                             const std::vector<std::string>& arguments) {
    try {
        auto connection = std::make_shared<Connection>(start_child(program, arguments));
        // Nothing waits for this thread, because a process that is stuck in a driver may never end.
        std::thread([connection] { connection->read_replies(); }).detach();
        return connection;
    } catch (const std::system_error& error) {
        throw DeviceError(format("could not start {} to drive the GPU: {}", quote(program),
                                 error.code().message()));
    }
}

Connection::Reply Connection::call(Operation operation, const Message& arguments) {
    std::unique_lock lock(mutex_);
    const u64 number = ++last_number_;
    lock.unlock();
    {
        // If this fails then the process has ended, which the reading thread will report.
        const std::scoped_lock sending(sending_);
        send(*process_, Message::array({number, operation, arguments}));
    }
    lock.lock();
    changed_.wait(lock, [&] { return replies_.contains(number) || failure_; });
    if (!replies_.contains(number)) {
        throw DeviceError(failure_.value_or(""));
    }
    Message reply = std::move(replies_.extract(number).mapped());
    Message& value = reply[2];
    switch (reply[1].get<Outcome>()) {
    case Outcome::done: return {number, std::move(value)};
    case Outcome::input_error:
        throw InputError(value.at(0).get<std::string>(), value.at(1).get<std::string>());
    case Outcome::block_too_large:
        throw BlockTooLarge(value.at(0).get<std::string>(), value.at(1).get<unsigned>());
    case Outcome::device_error: break;
    }
    throw DeviceError(value.get<std::string>());
}

void Connection::close() {
    fail("it was given up");
    process_->kill();
}

void Connection::read_replies() {
    while (auto reply = receive(*process_)) {
        const std::scoped_lock lock(mutex_);
        const auto number = reply->front().get<u64>();
        replies_[number] = std::move(*reply);
        changed_.notify_all();
    }
    process_->kill();
    fail(format("the process that drives it ended with {}", process_->wait()));
}

void Connection::fail(const std::string& why) {
    const std::scoped_lock lock(mutex_);
    failure_ = failure_.value_or(why);
    changed_.notify_all();
}

} // namespace sluice::isolated
