// Ranges of consecutive indices, and sets of them.
#pragma once

#include "platform/ints.hpp"
#include "sluice/search.hpp"

#include <map>
#include <optional>

namespace sluice {

/// Trials and estimates of work both start here. A nonce that grows in length is short only at
/// first, and a long search spends most of its time on indices of about this size.
inline constexpr u64 typical_index = u64{1} << 40U;

inline constexpr Count all_indices = Count{1} << 64U;

/// What a job that counts has counted in a range: the hits, or each bin of a histogram.
using Counts = std::vector<u64>;

/// Adds each of `more` to the count at the same position of `sum`, which grows if it is shorter.
void add_counts(Counts& sum, const Counts& more);

bool is_zero(const Counts& counts);

/// `count` consecutive indices, starting at `first`.
struct Range {
    u64 first = 0;
    Count count = 0;

    /// Returns the indices from `begin` up to but not including `end`, which may be none.
    static Range between(Count begin, Count end) {
        return begin < end ? Range{static_cast<u64>(begin), end - begin} : Range{};
    }

    [[nodiscard]] Count end() const { return first + count; }
    [[nodiscard]] u64 last() const { return static_cast<u64>(end() - 1); }
    [[nodiscard]] bool empty() const { return count == 0; }
    [[nodiscard]] bool contains(u64 index) const { return index >= first && index < end(); }

    bool operator==(const Range&) const = default;
};

Range intersect(Range a, Range b);

/// Returns the part of `domain` that the options start, count and shard select. Throws InputError
/// if they reach outside it.
Range select_range(Range domain, const SearchOptions& options);

/// A set of indices, stored as the fewest possible ranges. A change costs O(log n) for each range
/// that it touches.
class RangeSet {
public:
    void add(Range range);
    void remove(Range range);

    /// Returns the lowest range, or nullopt if the set is empty.
    [[nodiscard]] std::optional<Range> front() const;
    /// Returns all the ranges, in rising order.
    [[nodiscard]] std::vector<Range> ranges() const;

private:
    std::map<Count, Count> end_of_; // Maps each range's first index to its end.
};

} // namespace sluice
