#include "mining/pool_order.hpp"

#include <algorithm>
#include <utility>

namespace sluice::mining {

std::optional<std::size_t> PoolOrder::next(double now) {
    const bool has_working_pool = std::exchange(has_working_pool_, false);
    for (const bool may_be_avoided : {false, true}) {
        if (may_be_avoided && has_working_pool) {
            break;
        }
        for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
            Record& record = pools_[pool];
            const bool is_avoided = is_suspect(pool) && now < record.avoided_until;
            if (!record.is_tried && (may_be_avoided || !is_avoided)) {
                record.is_tried = true;
                return pool;
            }
        }
    }
    begin_pass();
    return std::nullopt;
}

void PoolOrder::on_failback() {
    begin_pass();
    pools_.front().is_tried = true;
}

void PoolOrder::on_wasted_work(std::size_t pool, double now) {
    Record& record = pools_[pool];
    record.failures = std::min(record.failures + 1, max_doublings);
    record.avoided_until = now + (failback_ * (1U << record.failures));
}

double PoolOrder::failback_wait(double now) const {
    return std::max(failback_, is_suspect(0) ? pools_.front().avoided_until - now : 0);
}

void PoolOrder::begin_pass() {
    for (Record& record : pools_) {
        record.is_tried = false;
    }
}

} // namespace sluice::mining
