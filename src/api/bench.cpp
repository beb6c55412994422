#include "api/rig.hpp"
#include "api/workload.hpp"
#include "backend/nvml/power_meter.hpp"
#include "sluice/sluice.hpp"

#include <numeric>

namespace sluice {
namespace {

constexpr unsigned most_trials = 1000;

/// One row of results as its trials come in.
struct Row {
    std::string device;
    std::vector<double> rates;
    double searched = 0;
    u64 hits = 0;

    void add(const DeviceReport& report) {
        rates.push_back(static_cast<double>(report.searched) / report.seconds);
        searched += static_cast<double>(report.searched);
        hits += report.hits;
    }

    [[nodiscard]] BenchResult result(const std::string& algorithm, double hit_chance,
                                     std::optional<double> watts) const {
        const auto [min, max] = std::ranges::minmax(rates);
        const double mean =
            std::accumulate(rates.begin(), rates.end(), 0.0) / static_cast<double>(rates.size());
        return {algorithm,
                device,
                {min, std::clamp(mean, min, max), max},
                hits,
                searched * hit_chance,
                watts,
                watts ? std::optional(*watts / mean) : std::nullopt};
    }
};

DeviceReport total_of(const Board::Tally& tally) {
    DeviceReport total;
    for (const DeviceReport& device : tally.devices) {
        total.searched += device.searched;
        total.hits += device.hits;
        total.seconds = std::max(total.seconds, device.seconds);
    }
    return total;
}

} // namespace

std::vector<BenchResult> Engine::bench(const BenchOptions& options) {
    if (options.trials == 0 || options.trials > most_trials) {
        throw InputError("trials",
                         format("{} is not between 1 and {}", options.trials, most_trials));
    }
    if (!(options.seconds > 0)) {
        throw InputError("seconds", "must be above zero");
    }
    const JobSeries warm_up_jobs = job_series(options.workload, rare_hit_bits);
    const Runners runners = rig_->select(options, options);
    const auto warm_up = run_trial(runners, warm_up_jobs, options.seconds / 2, options, options);
    if (!warm_up) {
        return {};
    }
    const DeviceReport first = total_of(*warm_up);
    const JobSeries jobs = job_series(
        options.workload, hit_bits_for(static_cast<double>(first.searched) / first.seconds));

    std::vector<Row> rows;
    std::vector<nvml::PowerMeter> meters;
    for (const auto& runner : runners) {
        rows.push_back({runner->info().id, {}});
        meters.emplace_back(runner->info());
    }
    Row total{"total", {}};
    Callbacks callbacks = static_cast<const Callbacks&>(options);
    callbacks.should_stop = [&] {
        std::ranges::for_each(meters, &nvml::PowerMeter::sample);
        return options.should_stop && options.should_stop();
    };
    for (u32 trial = 0; trial < options.trials; ++trial) {
        const JobSeries fresh = [&](u32 serial) { return jobs((trial << 12U) + serial); };
        const auto tally = run_trial(runners, fresh, options.seconds, options, callbacks);
        if (!tally) {
            break;
        }
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[i].add(tally->devices[i]);
        }
        total.add(total_of(*tally));
    }
    if (total.rates.empty()) {
        return {};
    }

    const double chance = jobs(0)->hit_chance();
    std::vector<BenchResult> results;
    std::optional<double> all_watts = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto watts = meters[i].watts();
        all_watts = watts && all_watts ? std::optional(*watts + *all_watts) : std::nullopt;
        results.push_back(rows[i].result(options.workload.algorithm, chance, watts));
    }
    if (rows.size() > 1) {
        results.push_back(total.result(options.workload.algorithm, chance, all_watts));
    }
    return results;
}

} // namespace sluice
