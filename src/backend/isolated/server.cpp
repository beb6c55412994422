// The process that drives a GPU for the miner.
#include "backend/isolated/isolated.hpp"
#include "backend/isolated/messages.hpp"
#include "platform/signals.hpp"

#include <map>
#include <mutex>
#include <thread>

namespace sluice::isolated {
namespace {

/// The miner's worker, its look-ahead and its compiler may each wait for a call. Another thread
/// must be free to notice that the miner has gone.
constexpr unsigned server_threads = 4;

class DeviceServer {
public:
    explicit DeviceServer(std::function<std::unique_ptr<Device>()> open) : open_(std::move(open)) {}

    /// The threads take turns to read a request, and each then carries out its own.
    [[noreturn]] void run() {
        while (true) {
            std::unique_lock reading(reading_);
            const std::optional<Message> request = receive(*parent_);
            if (!request) {
                exit_at_once(0);
            }
            reading.unlock();
            const Message reply = answer(*request);
            const std::scoped_lock sending(sending_);
            send(*parent_, reply);
        }
    }

private:
    /// One of the three is set, except that a batch also keeps its program alive.
    struct Object {
        std::shared_ptr<Buffer> buffer{};
        std::shared_ptr<Program> program{};
        std::shared_ptr<QueuedBatch> batch{};
    };

    Message answer(const Message& request) {
        const auto number = request[0].get<u64>();
        const auto reply = [&](Outcome outcome, const Message& value) {
            return Message::array({number, outcome, value});
        };
        try {
            return reply(Outcome::done, perform(number, request[1].get<Operation>(), request[2]));
        } catch (const BlockTooLarge& error) {
            return reply(Outcome::block_too_large,
                         Message::array({error.cause(), error.fitting()}));
        } catch (const InputError& error) {
            return reply(Outcome::input_error, Message::array({error.option(), error.cause()}));
        } catch (const DriverLost& error) {
            // Only this process has lost the driver, and the miner will replace it.
            return reply(Outcome::device_error, error.cause());
        } catch (const std::exception& error) {
            return reply(Outcome::device_error, error.what());
        }
    }

    Message perform(u64 number, Operation operation, const Message& arguments) {
        const auto integer = [&](std::size_t at) { return arguments.at(at).get<u64>(); };
        const auto kernel = [&] { return unpack_kernel(arguments.at(0)); };
        const auto tuning = [&] { return unpack_tuning(arguments.at(1)); };
        switch (operation) {
        case Operation::free_memory: return device().free_memory();
        case Operation::allocate: keep(number, {.buffer = device().allocate(integer(0))}); break;
        case Operation::write:
            find(integer(0)).buffer->write(integer(1), arguments.at(2).get_binary());
            break;
        case Operation::read: {
            Bytes bytes(integer(2));
            find(integer(0)).buffer->read(integer(1), bytes);
            return Message::binary(std::move(bytes));
        }
        case Operation::load: {
            Buffers buffers;
            for (const Message& buffer : arguments.at(2)) {
                buffers.push_back(find(buffer.get<u64>()).buffer);
            }
            keep(number, {.program = device().load(kernel(), tuning(), std::move(buffers))});
            return pack(find(number).program->shape());
        }
        case Operation::is_compiled: return device().is_compiled(kernel(), tuning());
        case Operation::compile: device().compile(kernel(), tuning(), {}); break;
        case Operation::launch: {
            Object made = find(integer(0));
            made.batch =
                made.program->launch(arguments.at(1).get_binary(), {integer(2), integer(3)});
            keep(number, std::move(made));
            break;
        }
        case Operation::wait: return pack(remove(integer(0)).batch->wait());
        case Operation::release: remove(integer(0)); break;
        }
        return nullptr;
    }

    Device& device() {
        const std::scoped_lock lock(opening_);
        if (!device_) {
            device_ = open_();
        }
        return *device_;
    }

    void keep(u64 number, Object object) {
        const std::scoped_lock lock(objects_mutex_);
        objects_[number] = std::move(object);
    }

    Object find(u64 number) {
        const std::scoped_lock lock(objects_mutex_);
        return objects_.at(number);
    }

    Object remove(u64 number) {
        const std::scoped_lock lock(objects_mutex_);
        Object object = std::move(objects_.at(number));
        objects_.erase(number);
        return object;
    }

    std::function<std::unique_ptr<Device>()> open_;
    std::unique_ptr<Channel> parent_ = connect_to_parent();
    std::mutex reading_;
    std::mutex sending_;
    std::mutex opening_;
    std::unique_ptr<Device> device_;
    std::mutex objects_mutex_;
    std::map<u64, Object> objects_;
};

} // namespace

void serve(const std::function<std::unique_ptr<Device>()>& open) {
    DeviceServer server(open);
    for (unsigned thread = 1; thread < server_threads; ++thread) {
        std::thread([&server] { server.run(); }).detach();
    }
    server.run();
}

} // namespace sluice::isolated
