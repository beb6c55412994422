#include "mining/figures.hpp"

namespace sluice::mining {
namespace {

constexpr Seconds rate_window(10);

} // namespace

double RecentRate::update(Clock::time_point now, Count hashes) {
    samples_.emplace_back(now, hashes);
    while (samples_.size() > 2 && now - samples_.front().first > rate_window) {
        samples_.pop_front();
    }
    const auto& [then, hashes_then] = samples_.front();
    return now > then ? static_cast<double>(hashes - hashes_then) / Seconds(now - then).count() : 0;
}

std::optional<double> efficiency(double rate, std::optional<double> watts) {
    return watts && *watts > 0 ? std::optional(rate / *watts) : std::nullopt;
}

MinerFigures total_of(const std::vector<MinerFigures>& devices) {
    MinerFigures total;
    total.id = "total";
    total.state = "failed";
    double metered_rate = 0;
    for (const MinerFigures& device : devices) {
        total.restarts += device.restarts;
        total.rate += device.rate;
        total.accepted_rate += device.accepted_rate;
        for (const auto count :
             {&ShareCounts::found, &ShareCounts::accepted, &ShareCounts::rejected,
              &ShareCounts::stale, &ShareCounts::failed_verification}) {
            total.shares.*count += device.shares.*count;
        }
        for (const auto& [reason, count] : device.shares.rejections) {
            total.shares.rejections[reason] += count;
        }
        if (device.watts) {
            metered_rate += device.rate;
            total.watts = total.watts.value_or(0) + device.watts.value_or(0);
        }
        if (total.state != "mining" && device.state != "failed") {
            total.state = device.state;
        }
    }
    total.hashes_per_joule = efficiency(metered_rate, total.watts);
    return total;
}

} // namespace sluice::mining
