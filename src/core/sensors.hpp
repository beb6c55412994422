// What a card's sensors show at one moment.
#pragma once

#include <optional>

namespace sluice {

/// Each value is `nullopt` if the card does not report it.
struct Sensors {
    std::optional<double> celsius;
    std::optional<double> watts;
    std::optional<double> fan_percent;
    std::optional<double> core_mhz;
    std::optional<double> memory_mhz;
};

} // namespace sluice
