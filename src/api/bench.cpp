// Engine::bench: measures an algorithm's rate over several trials.
#include "api/device_manager.hpp"
#include "api/metered_trial.hpp"
#include "api/workload.hpp"
#include "sluice/sluice.hpp"
#include "util/parse.hpp"

namespace sluice {
namespace {

constexpr unsigned max_trials = 10'000;
constexpr u64 max_block_step = u64{1} << 32U;
/// How many jobs a trial can use before it repeats the next trial's work.
constexpr u32 serials_per_trial = 1024;

void add_trial(BenchResult& row, const DeviceReport& report, double hit_chance, unsigned trial) {
    const double rate = rate_of(report);
    row.rate.min = trial == 0 ? rate : std::min(row.rate.min, rate);
    row.rate.max = std::max(row.rate.max, rate);
    row.rate.mean += (rate - row.rate.mean) / (trial + 1);
    row.hits += report.hits;
    row.expected_hits += static_cast<double>(report.searched) * hit_chance;
}

/// Returns each device's report, followed by their total if there are several.
std::vector<DeviceReport> rows_of(const Scheduler::Snapshot& snapshot) {
    std::vector<DeviceReport> rows = snapshot.devices;
    DeviceReport total;
    total.id = "total";
    for (const DeviceReport& device : rows) {
        total.searched += device.searched;
        total.hits += device.hits;
        total.seconds = std::max(total.seconds, device.seconds);
        total.build_seconds = std::max(total.build_seconds, device.build_seconds);
    }
    if (rows.size() > 1) {
        rows.push_back(total);
    }
    return rows;
}

void add_power(std::vector<BenchResult>& rows, const MeteredTrials& trials, std::size_t devices) {
    std::optional<double> total = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto watts = i < devices ? trials.watts(i) : total;
        total = watts && total ? std::optional(*watts + *total) : std::nullopt;
        rows[i].watts = watts;
        rows[i].joules_per_hash = watts ? std::optional(*watts / rows[i].rate.mean) : std::nullopt;
    }
}

/// Checks a benchmark's options, and makes the jobs of each trial.
class TrialSeries {
public:
    explicit TrialSeries(const BenchOptions& options)
        : workload_(options.workload),
          step_(options.block_step.value_or(algorithm_of(workload_).program_blocks)) {
        require_between("trials", options.trials, 1, max_trials);
        require_trial_seconds(options.seconds);
        if (step_ > (algorithm_of(workload_).has_dag ? max_block_step : 0)) {
            throw InputError("block-step",
                             "applies only to an algorithm with a DAG, and must be at most 2^32");
        }
        // Make the first and last trials' jobs now, so that a block number past the algorithm's
        // limit is refused before any time is spent.
        static_cast<void>(jobs(0, std::nullopt));
        static_cast<void>(jobs(options.trials - 1, std::nullopt));
    }

    [[nodiscard]] JobSeries jobs(unsigned trial, std::optional<double> rate) const {
        Workload workload = workload_;
        if (step_ != 0) {
            workload.chain.block = workload.chain.block.value_or(0) + (trial * step_);
        }
        JobSeries series = job_series(workload, rate, trial * serials_per_trial);
        series.follows_chain = step_ != 0;
        return series;
    }

private:
    Workload workload_;
    u64 step_;
};

} // namespace

std::vector<BenchResult> Engine::bench(const BenchOptions& options) {
    const TrialSeries trial_series(options);
    const WorkerThreads worker_threads = device_manager_->select(options, options);
    const auto warm_up = run_trial(worker_threads, trial_series.jobs(0, std::nullopt),
                                   options.seconds / 2, options, options);
    if (!warm_up) {
        return {};
    }
    const double rate = rate_of(rows_of(*warm_up).back());
    std::vector<BenchResult> rows;
    for (const DeviceReport& report : rows_of(*warm_up)) {
        BenchResult& row = rows.emplace_back();
        row.algorithm = options.workload.algorithm;
        row.device = report.id;
        row.build_seconds = report.build_seconds;
    }

    MeteredTrials trials(worker_threads);
    unsigned trial = 0;
    for (; trial < options.trials; ++trial) {
        const JobSeries jobs = trial_series.jobs(trial, rate);
        const auto snapshot = trials.run(jobs, options.seconds, options, options);
        if (!snapshot) {
            break;
        }
        const std::vector<DeviceReport> reports = rows_of(*snapshot);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            add_trial(rows[i], reports[i], jobs.make(0)->hit_chance(), trial);
            rows[i].longest_pause = std::max(rows[i].longest_pause, snapshot->setup_seconds);
        }
    }
    rows.resize(trial == 0 ? 0 : rows.size());
    add_power(rows, trials, worker_threads.size());
    return rows;
}

} // namespace sluice
