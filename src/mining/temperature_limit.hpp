// Decides when a device must pause to cool down.
#pragma once

#include <optional>

namespace sluice::mining {

/// The limit of one device. A device that reaches it counts as too hot until it has cooled by more
/// than 10 degrees, so that it does not start and stop at every reading.
class TemperatureLimit {
public:
    explicit TemperatureLimit(std::optional<double> max_celsius) : max_celsius_(max_celsius) {}

    /// Takes a new reading, and returns whether is_too_hot() has changed. With no limit, a
    /// device is never too hot. With no reading, it stays as it was.
    bool update(std::optional<double> celsius) {
        const bool was_too_hot = is_too_hot_;
        if (max_celsius_ && celsius) {
            is_too_hot_ = *celsius >= *max_celsius_ - (was_too_hot ? cooling_degrees : 0);
        }
        return is_too_hot_ != was_too_hot;
    }

    [[nodiscard]] bool is_too_hot() const { return is_too_hot_; }

private:
    static constexpr double cooling_degrees = 10;

    std::optional<double> max_celsius_;
    bool is_too_hot_ = false;
};

} // namespace sluice::mining
