// Counts each device's shares by their outcome.
#pragma once

#include "mining/work.hpp"
#include "sluice/mining.hpp"

namespace sluice::mining {

/// A share is counted once as found, and later once as accepted, rejected or stale. Devices are
/// numbered as in the search loop. The caller provides the locking.
class ShareCounter {
public:
    explicit ShareCounter(std::size_t devices) : counts_(devices), accepted_hashes_(devices) {}

    void add_found(std::size_t device) { ++counts_[device].found; }
    void add_stale(std::size_t device) { ++counts_[device].stale; }
    void add_result(const ShareResult& result);

    [[nodiscard]] const ShareCounts& counts(std::size_t device) const { return counts_[device]; }
    /// The number of hashes that finding the device's accepted shares takes on average.
    [[nodiscard]] double accepted_hashes(std::size_t device) const {
        return accepted_hashes_[device];
    }
    /// The number of shares, from any device, that were rejected since one was last accepted.
    [[nodiscard]] u64 rejections_in_a_row() const { return rejections_in_a_row_; }
    /// Returns the sum of one of the counts over all devices.
    [[nodiscard]] u64 total(u64 ShareCounts::* count) const;
    /// Whether any share has been found and has no outcome yet.
    [[nodiscard]] bool has_pending() const;

private:
    std::vector<ShareCounts> counts_;
    std::vector<double> accepted_hashes_;
    u64 rejections_in_a_row_ = 0;
};

} // namespace sluice::mining
