#include "engine/watched_device.hpp"

namespace sluice {
namespace {

class WatchedBatch final : public QueuedBatch {
public:
    WatchedBatch(std::unique_ptr<QueuedBatch> batch, BatchWatch& watch)
        : batch_(std::move(batch)), watch_(&watch) {}
    WatchedBatch(const WatchedBatch&) = delete;
    WatchedBatch& operator=(const WatchedBatch&) = delete;
    /// A back end may wait here for a batch that is still running.
    ~WatchedBatch() override {
        watch_->count([this] { batch_.reset(); });
    }

    ReportedHits wait() override {
        return watch_->count([this] { return batch_->wait(); });
    }

private:
    std::unique_ptr<QueuedBatch> batch_;
    BatchWatch* watch_;
};

class WatchedProgram final : public Program {
public:
    WatchedProgram(std::unique_ptr<Program> program, BatchWatch& watch)
        : program_(std::move(program)), watch_(&watch) {}

    [[nodiscard]] LaunchShape shape() const override { return program_->shape(); }

    std::unique_ptr<QueuedBatch> launch(const Bytes& constants, Range batch) override {
        return std::make_unique<WatchedBatch>(
            watch_->count([&] { return program_->launch(constants, batch); }), *watch_);
    }

private:
    std::unique_ptr<Program> program_;
    BatchWatch* watch_;
};

class WatchedDevice final : public Device {
public:
    WatchedDevice(std::shared_ptr<Device> device, BatchWatch& watch)
        : device_(std::move(device)), watch_(&watch) {}

    [[nodiscard]] const DeviceInfo& info() const override { return device_->info(); }
    [[nodiscard]] u64 free_memory() override { return device_->free_memory(); }
    std::shared_ptr<Buffer> allocate(u64 bytes) override { return device_->allocate(bytes); }
    std::shared_ptr<u8> allocate_staging(u64 bytes) override {
        return device_->allocate_staging(bytes);
    }

    std::unique_ptr<Program> load(const Kernel& kernel, const Tuning& tuning,
                                  Buffers buffers) override {
        return std::make_unique<WatchedProgram>(device_->load(kernel, tuning, std::move(buffers)),
                                                *watch_);
    }

    [[nodiscard]] bool is_compiled(const Kernel& kernel, const Tuning& tuning) override {
        return device_->is_compiled(kernel, tuning);
    }
    void compile(const Kernel& kernel, const Tuning& tuning, const std::stop_token& stop) override {
        device_->compile(kernel, tuning, stop);
    }
    void abandon() override { device_->abandon(); }

private:
    std::shared_ptr<Device> device_;
    BatchWatch* watch_;
};

} // namespace

std::shared_ptr<Device> watched(std::shared_ptr<Device> device, BatchWatch& watch) {
    if (!device->info().is_gpu) {
        return device;
    }
    return std::make_shared<WatchedDevice>(std::move(device), watch);
}

} // namespace sluice
