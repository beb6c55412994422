// The experiments that show why a device runs at the speed that it does.
#include "api/device_manager.hpp"
#include "api/workload.hpp"
#include "core/callbacks.hpp"
#include "probe/array.hpp"
#include "probe/ceilings.hpp"
#include "sluice/sluice.hpp"
#include "tune/choice.hpp"

#include <set>

namespace sluice {
namespace {

/// Runs a warm-up and then a trial on one device. Returns nullopt if the user stops it.
std::optional<Scheduler::Snapshot> warm_trial(const std::shared_ptr<WorkerThread>& worker_thread,
                                              const MeasureOptions& options) {
    const auto warm_up = run_trial({worker_thread}, job_series(options.workload),
                                   options.seconds / 4, options, options);
    return warm_up ? run_trial({worker_thread},
                               job_series(options.workload, rate_of(warm_up->devices[0])),
                               options.seconds, options, options)
                   : std::nullopt;
}

/// Returns nullopt for a card that is newer than the table of architectures.
std::optional<Occupancy> occupancy_of(const DeviceInfo& device, const LaunchShape& shape,
                                      const LaunchOptions& launch) {
    try {
        return occupancy({device.architecture,
                          shape.block_size,
                          shape.registers,
                          shape.shared_bytes,
                          device.units,
                          {},
                          launch.grid_size});
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// Returns the thread counts below `full` to measure: a few small ones, one block times each power
/// of four, and one block on every unit.
std::set<u64> thread_counts(const DeviceInfo& device, const TuningSpace& space, u64 block,
                            u64 full) {
    std::set<u64> counts{1, 2, 4, 8, 20, 32, 64, block * device.units};
    for (u64 threads = block; threads < full; threads *= 4) {
        counts.insert(threads);
    }
    std::erase_if(counts, [&](u64 threads) {
        return threads >= full || threads % space.block_multiple != 0 ||
               (threads > block && threads % block != 0);
    });
    return counts;
}

/// Returns the selected devices, followed by the CPU if it is not among them.
WorkerThreads with_cpu(DeviceManager& device_manager, DeviceOptions options,
                       const Callbacks& callbacks) {
    WorkerThreads worker_threads = device_manager.select(options, callbacks);
    if (std::ranges::none_of(worker_threads, [](const auto& worker_thread) {
            return worker_thread->info().id == "cpu";
        })) {
        options.devices = "cpu";
        options.launch = {};
        worker_threads.push_back(device_manager.select(options, callbacks).front());
    }
    return worker_threads;
}

/// Appends a GPU's rate at each thread count to `points`. Returns false if the user stops it.
bool scale_gpu(const std::shared_ptr<WorkerThread>& worker_thread, MeasureOptions options,
               std::vector<ScalingPoint>& points) {
    const DeviceInfo& device = worker_thread->info();
    const auto full = warm_trial(worker_thread, options);
    if (!full) {
        return false;
    }
    const JobSeries jobs = job_series(options.workload);
    const LaunchShape shape = full->activities[0].shape;
    const TuningSpace space = jobs.make(0)->tuning_space(device);
    for (const u64 threads :
         thread_counts(device, space, shape.block_size, shape.resident_threads)) {
        const auto block_size = static_cast<unsigned>(std::min<u64>(threads, shape.block_size));
        if (options.launch.variant &&
            std::ranges::count(variants_for(space, block_size), *options.launch.variant) == 0) {
            continue;
        }
        options.launch.block_size = block_size;
        options.launch.grid_size = std::max<u64>(threads / shape.block_size, 1);
        options.launch.streams = 1;
        const auto snapshot = run_trial({worker_thread}, jobs, options.seconds, options, options);
        if (!snapshot) {
            return false;
        }
        points.push_back({device.id, threads, rate_of(snapshot->devices[0])});
    }
    points.push_back({device.id, shape.resident_threads, rate_of(full->devices[0])});
    return true;
}

} // namespace

std::vector<Explanation> Engine::explain(const MeasureOptions& options) {
    require_trial_seconds(options.seconds);
    const JobPtr job = job_series(options.workload).make(0);
    std::vector<Explanation> explanations;
    for (const auto& worker_thread : device_manager_->select(options, options)) {
        const auto snapshot = warm_trial(worker_thread, options);
        if (!snapshot) {
            break;
        }
        const DeviceInfo& device = worker_thread->info();
        const LaunchShape shape = snapshot->activities[0].shape;
        Explanation explanation;
        explanation.algorithm = options.workload.algorithm;
        explanation.device = device;
        explanation.tuning = snapshot->devices[0].tuning;
        explanation.is_tuned =
            options.launch.use_tuning &&
            device_manager_->store().find(device, job->tuning_space(device)) == explanation.tuning;
        explanation.tuning.grid_size = device.backend == Backend::cpu ? 0 : shape.grid_size;
        explanation.occupancy = device.backend == Backend::cuda
                                    ? occupancy_of(device, shape, options.launch)
                                    : std::nullopt;
        explanation.rate = rate_of(snapshot->devices[0]);
        explanation.limits = probe::limits(worker_thread->device(),
                                           job->demand(device, explanation.tuning), options);
        if (wants_stop(options)) {
            break;
        }
        explanations.push_back(std::move(explanation));
    }
    return explanations;
}

std::vector<Ceiling> Engine::ceilings(const MeasureOptions& options) {
    std::vector<Ceiling> all;
    for (const auto& worker_thread : device_manager_->select(options, options)) {
        std::ranges::move(probe::ceilings(worker_thread->device(), options),
                          std::back_inserter(all));
    }
    return all;
}

std::vector<ArrayResult> Engine::add_to_array(std::uint64_t elements,
                                              const MeasureOptions& options) {
    const WorkerThreads worker_threads = with_cpu(*device_manager_, options, options);
    for (const auto& worker_thread : worker_threads) {
        probe::require_array_fits(worker_thread->device(), elements);
    }
    std::vector<ArrayResult> results;
    for (const auto& worker_thread : worker_threads) {
        if (auto result = probe::add_to_array(worker_thread->device(), elements, options)) {
            results.push_back(std::move(*result));
        }
    }
    return results;
}

std::vector<ScalingPoint> Engine::scaling(const MeasureOptions& options) {
    require_trial_seconds(options.seconds);
    static_cast<void>(job_series(options.workload));
    std::vector<ScalingPoint> points;
    MeasureOptions on_cpu = options;
    unsigned cpu_threads = 1;
    for (const auto& worker_thread : with_cpu(*device_manager_, options, options)) {
        if (worker_thread->info().backend == Backend::cpu) {
            cpu_threads = worker_thread->info().units;
        } else if (scale_gpu(worker_thread, options, points)) {
            on_cpu.launch = {};
        } else {
            return points;
        }
    }
    on_cpu.devices = "cpu";
    for (unsigned threads = 1; on_cpu.threads != cpu_threads || threads == 1; threads *= 2) {
        on_cpu.threads = std::min(threads, cpu_threads);
        const auto snapshot = warm_trial(device_manager_->select(on_cpu, options).front(), on_cpu);
        if (!snapshot) {
            break;
        }
        points.push_back({"cpu", std::min(threads, cpu_threads), rate_of(snapshot->devices[0])});
    }
    return points;
}

} // namespace sluice
