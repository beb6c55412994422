// The settings that change how fast a search runs, and never what it finds.
#pragma once

#include <compare>
#include <string>
#include <vector>

namespace sluice {

/// A 0 leaves the choice to the device.
struct Tuning {
    std::string variant;
    unsigned block_size = 0;
    unsigned grid_size = 0;       ///< The most blocks in a launch. Threads loop over the rest.
    unsigned work_per_thread = 0; ///< The most items for a thread in a launch; 0: time decides.
    unsigned streams = 2;
    unsigned register_cap = 0;

    auto operator<=>(const Tuning&) const = default;
};

/// What an algorithm offers on one device. The first entry of each list is the default.
struct TuningSpace {
    std::string name; ///< Jobs that share a name run best with the same settings.
    std::vector<std::string> variants;
    std::vector<unsigned> block_sizes{256, 128, 64, 512};
    std::vector<unsigned> register_caps{0};
};

} // namespace sluice
