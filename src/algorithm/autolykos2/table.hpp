// Autolykos2's table, which every block has afresh.
#pragma once

#include "core/plan.hpp"
#include "sluice/devices.hpp"
#include "sluice/search.hpp"

namespace sluice::autolykos2 {

struct Table {
    static constexpr u64 last_height = 0x7fffffff;

    u32 height = 0;
    u32 elements = 0;
    bool is_resized = false; ///< Whether Chain::dataset_bytes has set the size.

    /// Throws InputError if the height or the size is out of bounds.
    static Table of(const Chain& chain);

    /// Returns the next block's table.
    [[nodiscard]] Table next() const;

    /// Returns the table as one dataset, or as several if it exceeds the device's largest buffer.
    [[nodiscard]] std::vector<Dataset> datasets(const DeviceInfo& device) const;
};

} // namespace sluice::autolykos2
