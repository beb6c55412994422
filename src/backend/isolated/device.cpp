// The stand-ins that the miner holds for a device and its objects in another process.
#include "backend/isolated/connection.hpp"
#include "backend/isolated/isolated.hpp"

namespace sluice::isolated {
namespace {

/// Owns an object in the other process.
class RemoteObject {
public:
    RemoteObject(std::shared_ptr<Connection> connection, u64 number)
        : connection_(std::move(connection)), number_(number) {}
    RemoteObject(const RemoteObject&) = delete;
    RemoteObject& operator=(const RemoteObject&) = delete;
    ~RemoteObject() {
        try {
            if (!is_released_) {
                connection_->call(Operation::release, Message::array({number_}));
            }
        } catch (const std::exception&) {
            return; // The object has ended with its process.
        }
    }

protected:
    template <class... Args>
    [[nodiscard]] Connection::Reply call(Operation operation, const Args&... arguments) const {
        return connection_->call(operation, Message::array({number_, arguments...}));
    }
    [[nodiscard]] const std::shared_ptr<Connection>& connection() const { return connection_; }
    [[nodiscard]] u64 number() const { return number_; }
    void mark_released() { is_released_ = true; }

private:
    std::shared_ptr<Connection> connection_;
    u64 number_;
    bool is_released_ = false;
};

class RemoteBuffer final : public Buffer, RemoteObject {
public:
    using RemoteObject::number;
    using RemoteObject::RemoteObject;

    void write(u64 offset, std::span<const u8> bytes) override {
        for (std::size_t at = 0; at < bytes.size(); at += max_transfer_bytes) {
            const auto piece = bytes.subspan(at, std::min(max_transfer_bytes, bytes.size() - at));
            static_cast<void>(call(Operation::write, offset + at,
                                   Message::binary(Bytes(piece.begin(), piece.end()))));
        }
    }

    void read(u64 offset, std::span<u8> bytes) override {
        for (std::size_t at = 0; at < bytes.size(); at += max_transfer_bytes) {
            const std::size_t size = std::min(max_transfer_bytes, bytes.size() - at);
            const Message piece = call(Operation::read, offset + at, size).value;
            std::ranges::copy(piece.get_binary(), bytes.subspan(at).begin());
        }
    }
};

class RemoteBatch final : public QueuedBatch, RemoteObject {
public:
    using RemoteObject::RemoteObject;

    // The server releases a batch once it has waited for it, which saves a call.
    ReportedHits wait() override {
        mark_released();
        return unpack_hits(call(Operation::wait).value);
    }
};

class RemoteProgram final : public Program, RemoteObject {
public:
    RemoteProgram(std::shared_ptr<Connection> connection, const Connection::Reply& loaded,
                  Buffers buffers)
        : RemoteObject(std::move(connection), loaded.number), shape_(unpack_shape(loaded.value)),
          buffers_(std::move(buffers)) {}

    [[nodiscard]] LaunchShape shape() const override { return shape_; }

    std::unique_ptr<QueuedBatch> launch(const Bytes& constants, Range batch) override {
        const auto launched = call(Operation::launch, Message::binary(constants), batch.first,
                                   static_cast<u64>(batch.count));
        return std::make_unique<RemoteBatch>(connection(), launched.number);
    }

private:
    LaunchShape shape_;
    Buffers buffers_;
};

class RemoteDevice final : public Device {
public:
    RemoteDevice(DeviceInfo info, std::shared_ptr<Connection> connection)
        : info_(std::move(info)), connection_(std::move(connection)) {}
    RemoteDevice(const RemoteDevice&) = delete;
    RemoteDevice& operator=(const RemoteDevice&) = delete;
    ~RemoteDevice() override { connection_->close(); }

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }

    [[nodiscard]] u64 free_memory() override {
        return call(Operation::free_memory).value.get<u64>();
    }

    std::shared_ptr<Buffer> allocate(u64 bytes) override {
        return std::make_shared<RemoteBuffer>(connection_, call(Operation::allocate, bytes).number);
    }

    // No memory of this process is quicker than any other for the device to reach.
    std::shared_ptr<u8> allocate_staging(u64 bytes) override {
        const auto memory = std::make_shared<Bytes>(bytes);
        return {memory, memory->data()};
    }

    std::unique_ptr<Program> load(const Kernel& kernel, const Tuning& tuning,
                                  Buffers buffers) override {
        std::vector<u64> numbers(buffers.size());
        std::ranges::transform(buffers, numbers.begin(), [](const auto& buffer) {
            return dynamic_cast<const RemoteBuffer&>(*buffer).number();
        });
        return std::make_unique<RemoteProgram>(
            connection_, call(Operation::load, pack(kernel), pack(tuning), numbers),
            std::move(buffers));
    }

    [[nodiscard]] bool is_compiled(const Kernel& kernel, const Tuning& tuning) override {
        return call(Operation::is_compiled, pack(kernel), pack(tuning)).value.get<bool>();
    }

    void compile(const Kernel& kernel, const Tuning& tuning,
                 const std::stop_token& /*stop*/) override {
        call(Operation::compile, pack(kernel), pack(tuning));
    }

    void abandon() override { connection_->close(); }

private:
    template <class... Args> Connection::Reply call(Operation operation, const Args&... arguments) {
        return connection_->call(operation, Message::array({arguments...}));
    }

    DeviceInfo info_;
    std::shared_ptr<Connection> connection_;
};

} // namespace

std::unique_ptr<Device> make_device(DeviceInfo info, const std::string& program,
                                    const std::vector<std::string>& arguments) {
    return std::make_unique<RemoteDevice>(std::move(info), Connection::open(program, arguments));
}

} // namespace sluice::isolated
