// Reads the cards' sensors in the background.
#pragma once

#include "core/sensors.hpp"
#include "sluice/devices.hpp"

#include <functional>
#include <memory>
#include <thread>

namespace sluice::mining {

/// Reads a device's sensors, whatever its back end. Several threads may call it at once.
using SensorReader = std::function<Sensors(const DeviceInfo&)>;

/// Reads one card twice a second, on a thread of its own. A driver may block for ever on a card
/// that has failed, and that must stop neither the miner nor the readings of the other cards.
class SensorWatch {
public:
    /// Waits up to five seconds for the first reading. The CPU is not read.
    SensorWatch(const DeviceInfo& device, const SensorReader& read);
    SensorWatch(const SensorWatch&) = delete;
    SensorWatch& operator=(const SensorWatch&) = delete;
    ~SensorWatch();

    /// Returns the last reading, or no values if that is over ten seconds old.
    [[nodiscard]] Sensors latest() const;

private:
    struct Shared;

    std::shared_ptr<Shared> shared_;
    std::jthread thread_;
};

} // namespace sluice::mining
