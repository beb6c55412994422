#include "mining/sensors.hpp"

#include "mining/transport.hpp"
#include "net/threads.hpp"

#include <condition_variable>
#include <mutex>

namespace sluice::mining {
namespace {

constexpr Seconds sensor_interval(0.5);
constexpr Seconds first_reading_timeout(5);
constexpr double max_reading_age = 10;

} // namespace

struct SensorWatch::Shared {
    std::mutex mutex;
    std::condition_variable changed;
    Sensors sensors;
    std::optional<Clock::time_point> read_at;
    bool has_ended = false;
};

SensorWatch::SensorWatch(const DeviceInfo& device, const SensorReader& read)
    : shared_(std::make_shared<Shared>()) {
    if (device.backend == Backend::cpu) {
        return;
    }
    thread_ = net::start_thread(
        "reading the sensors", [shared = shared_, device, read](const std::stop_token& stop) {
            for (; !stop.stop_requested(); sleep_unless_stopped(sensor_interval, stop)) {
                const Sensors sensors = read(device);
                const std::scoped_lock lock(shared->mutex);
                shared->sensors = sensors;
                shared->read_at = Clock::now();
                shared->changed.notify_all();
            }
            const std::scoped_lock lock(shared->mutex);
            shared->has_ended = true;
            shared->changed.notify_all();
        });
    std::unique_lock lock(shared_->mutex);
    shared_->changed.wait_for(lock, first_reading_timeout,
                              [&] { return shared_->read_at.has_value(); });
}

SensorWatch::~SensorWatch() {
    if (!thread_.request_stop()) {
        return;
    }
    std::unique_lock lock(shared_->mutex);
    if (!shared_->changed.wait_for(lock, sensor_interval, [&] { return shared_->has_ended; })) {
        thread_.detach();
    }
}

Sensors SensorWatch::latest() const {
    const std::scoped_lock lock(shared_->mutex);
    const auto read_at = shared_->read_at;
    return read_at && seconds_since(*read_at) < max_reading_age ? shared_->sensors : Sensors{};
}

} // namespace sluice::mining
