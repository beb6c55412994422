#include "mining/source.hpp"

#include "mining/difficulty.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <utility>

namespace sluice::mining {
namespace {

/// Devices pause while this many shares are unsent, which bounds memory when a pool falls behind.
constexpr std::size_t max_unsent_shares = 256;
constexpr std::size_t max_resume_points = 64;
constexpr std::size_t max_switch_delays = 1000;

} // namespace

void MiningSource::start(PoolJob work) {
    ++generation_;
    if (work.is_clean) {
        discard_stale_shares();
    }
    ResumePoint point{work.identity, 0, std::nullopt};
    if (const auto known = std::ranges::find(resume_points_, work.identity, &ResumePoint::identity);
        known != resume_points_.end()) {
        point = *known;
        resume_points_.erase(known);
    }
    resume_points_.push_back(point);
    if (resume_points_.size() > max_resume_points) {
        resume_points_.pop_front();
    }
    // The meaning of a unit's indices depends on the version mask, which may have changed. So a job
    // that resumes moves on to a new unit if it has one.
    const bool has_fresh = point.next_index && work.unit(point.serial + 1);
    work_ = std::move(work);
    returned_.clear();
    open_unit(point.serial + (has_fresh ? 1 : 0), has_fresh ? 0 : point.next_index.value_or(0));
    switching_since_ = switching_since_.value_or(Clock::now());
    update_switch_delay();
}

void MiningSource::stop() {
    ++generation_;
    discard_stale_shares();
    remaining_ = {};
    returned_.clear();
}

void MiningSource::set_target(const Digest& target) {
    target_ = target;
    std::erase_if(unsent_shares_, [&](const PoolShare& share) {
        if (share.hash > target) {
            shares_->add_stale(share.device);
        }
        return share.hash > target;
    });
}

std::vector<PoolShare> MiningSource::take_shares(std::size_t max_count) {
    std::vector<PoolShare> shares;
    for (; !unsent_shares_.empty() && shares.size() < max_count; unsent_shares_.pop_front()) {
        shares.push_back(std::move(unsent_shares_.front()));
    }
    return shares;
}

double MiningSource::switch_delay_p99() const {
    std::vector delays(switch_delays_.begin(), switch_delays_.end());
    std::ranges::sort(delays);
    return delays.empty() ? 0 : delays[delays.size() * 99 / 100];
}

std::optional<Lease> MiningSource::next() const {
    const Lease& lease = returned_.empty() ? remaining_ : returned_.front();
    return lease.range.empty() || unsent_shares_.size() >= max_unsent_shares ? std::nullopt
                                                                             : std::optional(lease);
}

void MiningSource::take(const Lease& lease) {
    ++active_.at(lease.job.get()).leases;
    Lease& from = returned_.empty() ? remaining_ : returned_.front();
    from.range = Range::between(lease.range.end(), from.range.end());
    if (!returned_.empty()) {
        std::erase_if(returned_, [](const Lease& left) { return left.range.empty(); });
        return;
    }
    resume_points_.back().next_index = lease.range.end();
    if (remaining_.range.empty()) {
        open_unit(resume_points_.back().serial + 1, 0);
    }
}

void MiningSource::finish(const Lease& lease, Findings findings) {
    const ActiveUnit& active = active_.at(lease.job.get());
    for (const Hit& hit : findings.hits) {
        // Once a block has been solved, further solutions for it are useless and are not counted.
        const bool is_solo = work_ && work_->is_solo;
        if (is_solo && active.generation < oldest_valid_) {
            break;
        }
        Digest hash{};
        std::copy_n(hit.hash.begin(), std::min(hit.hash.size(), hash.size()), hash.begin());
        if (target_ && hash > *target_) {
            continue;
        }
        shares_->add_found(lease.device);
        if (active.generation < oldest_valid_) {
            shares_->add_stale(lease.device);
            continue;
        }
        const double hashes =
            std::max(1 / lease.job->hit_chance(), target_ ? hashes_to_reach(*target_) : 0);
        unsent_shares_.push_back({active.unit.submission(hit), lease.device, hashes, hash});
        if (is_solo) {
            oldest_valid_ = ++generation_;
            remaining_ = {};
            returned_.clear();
        }
        hooks_.shares_ready();
    }
    release(lease);
}

void MiningSource::give_back(const Lease& lease) {
    if (active_.at(lease.job.get()).generation == generation_) {
        returned_.push_back(lease);
    }
    release(lease);
}

void MiningSource::open_unit(u64 serial, Count from) {
    remaining_ = {};
    auto unit = work_ ? work_->unit(serial) : std::nullopt;
    if (!unit) {
        if (serial > 0) { // A job with no unit at all is the pool's request to pause.
            report_exhaustion();
        }
        return;
    }
    try {
        const JobPtr job = hooks_.make_job(unit->block);
        remaining_ = {job, intersect(intersect(unit->range, job->domain()),
                                     Range::between(from, all_indices))};
        active_[job.get()] = {std::move(*unit), job, generation_};
        resume_points_.back().serial = serial;
    } catch (const InputError& error) {
        hooks_.warn(format("skipped a job: {}", error.what()));
    }
}

void MiningSource::report_exhaustion() {
    if (work_ && !std::exchange(resume_points_.back().is_exhausted, true)) {
        hooks_.warn(format("the nonces of job {} have run out, so the devices idle until the next",
                           quote(work_->name)));
    }
}

void MiningSource::discard_stale_shares() {
    oldest_valid_ = generation_;
    for (; !unsent_shares_.empty(); unsent_shares_.pop_front()) {
        shares_->add_stale(unsent_shares_.front().device);
    }
}

void MiningSource::release(const Lease& lease) {
    --active_.at(lease.job.get()).leases;
    update_switch_delay();
}

void MiningSource::update_switch_delay() {
    std::erase_if(active_, [&](const auto& entry) {
        const JobPtr& job = entry.second.job;
        return entry.second.leases == 0 && job != remaining_.job &&
               std::ranges::find(returned_, job, &Lease::job) == returned_.end();
    });
    const auto is_current = [&](const auto& entry) {
        return entry.second.generation == generation_;
    };
    if (switching_since_ && std::ranges::all_of(active_, is_current)) {
        switch_delays_.push_back(seconds_since(*switching_since_));
        switching_since_.reset();
    }
    if (switch_delays_.size() > max_switch_delays) {
        switch_delays_.pop_front();
    }
}

} // namespace sluice::mining
