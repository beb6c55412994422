// What every large dataset shares: its split into parts, and the limits on its size for tests.
#pragma once

#include "core/plan.hpp"
#include "family/dag/constants.kernel.h"
#include "sluice/devices.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::dag {

/// Returns 1, or DAG_PARTS if the dataset exceeds the device's largest buffer.
inline u32 count_parts(u64 bytes, const DeviceInfo& device) {
    return bytes <= device.max_buffer_bytes ? 1 : DAG_PARTS;
}

inline u64 pages_in_part(u64 pages, u32 part, u32 parts) {
    return (pages - part + parts - 1) / parts;
}

/// Returns a size from Chain::dataset_bytes. Throws InputError if it is out of bounds.
inline u64 checked_dataset_bytes(u64 bytes) {
    constexpr u64 min = u64{32} << 10U; // ProgPoW takes the first 16 KiB as its cache.
    constexpr u64 max = u64{16} << 30U;
    require_between("dataset-size", bytes, min, max);
    return bytes;
}

inline Divisor divisor_of(u32 value) {
    return {0U - value, static_cast<u32>((u64{1} << 32U) / value)};
}

} // namespace sluice::dag
