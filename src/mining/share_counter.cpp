#include "mining/share_counter.hpp"

#include <algorithm>

namespace sluice::mining {
namespace {

/// Further reasons are counted as "other", since a pool can word every rejection differently.
constexpr std::size_t max_rejection_reasons = 32;

} // namespace

void ShareCounter::add_result(const ShareResult& result) {
    ShareCounts& counts = counts_[result.share.device];
    if (!result.rejection) {
        ++counts.accepted;
        accepted_hashes_[result.share.device] += result.share.hashes;
        rejections_in_a_row_ = 0;
        return;
    }
    ++counts.rejected;
    ++rejections_in_a_row_;
    const bool has_room = counts.rejections.size() < max_rejection_reasons ||
                          counts.rejections.contains(*result.rejection);
    ++counts.rejections[has_room ? *result.rejection : "other"];
}

u64 ShareCounter::total(u64 ShareCounts::* count) const {
    u64 sum = 0;
    for (const ShareCounts& shares : counts_) {
        sum += shares.*count;
    }
    return sum;
}

bool ShareCounter::has_pending() const {
    return std::ranges::any_of(counts_, [](const ShareCounts& shares) {
        return shares.found > shares.accepted + shares.rejected + shares.stale;
    });
}

} // namespace sluice::mining
