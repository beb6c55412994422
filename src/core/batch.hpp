// How a batch is described to a kernel, and how the kernel's results come back.
#pragma once

#include "core/plan.hpp"

#include <algorithm>

namespace sluice {

/// The most indices in a batch. Kernels count them in 32 bits, and need room for the partly filled
/// items at both ends.
inline constexpr Count max_batch = Count{1} << 31U;
/// The most blocks in a launch. Kernels number their threads in 31 bits.
inline constexpr unsigned max_grid_size = 1U << 20U;
/// The most hits that one batch can return.
inline constexpr u32 hit_capacity = (1U << 16U) - 1;
inline constexpr u32 result_words = RESULT_OFFSETS + hit_capacity;

/// Describes `batch` to a kernel whose items have `span` indices. The batch must hold between 1 and
/// max_batch indices.
inline Launch make_launch(Range batch, u32 span) {
    const u64 first_item = batch.first / span;
    return {first_item, static_cast<u32>((batch.last() / span) - first_item + 1),
            static_cast<u32>(batch.first % span), static_cast<u32>(batch.count), hit_capacity};
}

/// A GPU copies this many words of its result buffer back with every batch. A batch with more hits
/// needs a second copy.
inline constexpr u32 first_copy_words = 256;

/// The hits that a device reports for one batch. The reference has not confirmed them yet.
struct ReportedHits {
    /// The kernel's count of hits. It exceeds offsets.size() if the result buffer overflowed.
    u64 reported = 0;
    std::vector<u32> offsets; ///< Relative to the batch's first index, in any order.
    /// The kernel stopped this many indices before the end of the batch. Hits among them mean
    /// nothing.
    u32 untested = 0;
    /// The kernel's counters. They mean nothing if any index is untested.
    Counts counts{};

    /// Whether the first copy of a result buffer holds all of its hits.
    static bool fits_first_copy(const u32* buffer) {
        return buffer[RESULT_HITS] <= first_copy_words - RESULT_OFFSETS;
    }

    static ReportedHits read(const u32* buffer) {
        const u32* offsets = buffer + RESULT_OFFSETS;
        return {buffer[RESULT_HITS],
                {offsets, offsets + std::min(buffer[RESULT_HITS], hit_capacity)},
                buffer[RESULT_UNTESTED]};
    }
};

} // namespace sluice
