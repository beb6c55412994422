// Reading the sensors and the power of NVIDIA's cards.
#pragma once

#include "core/sensors.hpp"
#include "sluice/devices.hpp"
#include "util/clock.hpp"

namespace sluice::nvml {

Sensors read(const DeviceInfo& device);

/// Explains why a temperature or a power reading of `device` is missing, to follow a colon in a
/// message. If NVML could not be loaded, it gives the loader's reason.
std::string why_no_reading(const DeviceInfo& device);

/// Measures a card's mean power between the first and the last call to sample().
class PowerMeter {
public:
    explicit PowerMeter(const DeviceInfo& device);

    /// Reads the card once. Call it every few milliseconds while the card works.
    void sample();

    /// Returns `nullopt` if NVML does not report power for the device, or if it has been sampled
    /// for less than about 0.3 s.
    [[nodiscard]] std::optional<double> watts() const;

private:
    struct EnergySample {
        double seconds;
        double joules;
    };

    void* card_ = nullptr;
    Clock::time_point start_ = Clock::now();
    std::optional<double> last_joules_;
    /// The energy counter is updated only about ten times a second, so only its changes are
    /// recorded.
    std::vector<EnergySample> energy_samples_;
    // Cards before Volta have no energy counter, so their power readings are averaged instead.
    double summed_watts_ = 0;
    unsigned power_sample_count_ = 0;
};

} // namespace sluice::nvml
