#pragma once

#include "core/clock.hpp"
#include "sluice/devices.hpp"

namespace sluice::nvml {

/// A card's mean power from when the meter was made.
class PowerMeter {
public:
    explicit PowerMeter(const DeviceInfo& device);

    /// Call it now and then while the card works: cards before Volta have no energy counter.
    void sample();

    /// Nothing where NVML does not answer for the device.
    [[nodiscard]] std::optional<double> watts() const;

private:
    [[nodiscard]] std::optional<double> joules() const;

    void* card_ = nullptr;
    Clock::time_point start_;
    std::optional<double> joules_at_start_;
    double sampled_watts_ = 0;
    unsigned samples_ = 0;
};

} // namespace sluice::nvml
