#include "api/device_manager.hpp"

#include "api/device_process.hpp"
#include "api/selection.hpp"
#include "backend/cpu/backend.hpp"
#include "backend/cuda/backend.hpp"
#include "backend/opencl/backend.hpp"
#include "platform/environment.hpp"
#include "tune/choice.hpp"
#include "util/parse.hpp"

namespace sluice {
namespace {

constexpr unsigned max_threads = 4096;

} // namespace

DeviceList DeviceManager::list() {
    DeviceList list;
    for (const Backend backend : {Backend::cuda, Backend::opencl}) {
        const Discovery& found = discover(backend);
        for (const Discovery::Entry& entry : found.entries) {
            list.devices.push_back(entry.info);
        }
        if (!found.missing.empty()) {
            list.missing.push_back(format("{}: {}", backend_name(backend), found.missing));
        }
    }
    list.devices.push_back(cpu::discover(std::nullopt).info);
    return list;
}

WorkerThreads DeviceManager::select(const DeviceOptions& options, const Callbacks& callbacks) {
    validate(options.launch);
    require_between("threads", options.threads.value_or(1), 1, max_threads);
    if (!(options.device_timeout >= 2 * options.launch.max_latency)) {
        throw InputError("device-timeout", "must be at least twice the maximum latency");
    }
    retire_cpu_if_busy();
    if (options.threads != threads_) {
        threads_ = options.threads;
        discoveries_.erase(Backend::cpu);
        worker_threads_.erase("cpu");
    }
    Selection selection = select_devices(
        options.devices, [&](Backend backend) -> const Discovery& { return discover(backend); });
    const LaunchOptions& launch = options.launch;
    if ((launch.block_size || launch.grid_size || launch.work_per_thread || launch.register_cap) &&
        selection.entries.size() == 1 && selection.entries.front().info.backend == Backend::cpu) {
        selection.notices.emplace_back(
            "the CPU ignores the block size, grid size, work per thread and register cap");
    }
    if (!store_) {
        const auto folder = cache_directory();
        store_ = std::make_shared<TuningStore>(folder ? std::optional(*folder / "tuning.json")
                                                      : std::nullopt);
        if (const auto warning = store_->load()) {
            selection.notices.push_back(*warning);
        }
    }
    if (callbacks.on_notice) {
        std::ranges::for_each(selection.notices, callbacks.on_notice);
    }
    WorkerThreads selected;
    for (const Discovery::Entry& entry : selection.entries) {
        std::shared_ptr<WorkerThread>& worker_thread = worker_threads_[entry.info.id];
        if (!worker_thread || worker_thread->is_lost()) {
            worker_thread = std::make_shared<WorkerThread>(entry.make(), store_);
        }
        selected.push_back(worker_thread);
    }
    return selected;
}

std::shared_ptr<WorkerThread> DeviceManager::reopen(const DeviceInfo& device,
                                                    const std::string& program) {
    const auto& entries = discover(device.backend).entries;
    const auto entry = std::ranges::find_if(
        entries, [&](const Discovery::Entry& known) { return known.info.id == device.id; });
    return worker_threads_[device.id] = std::make_shared<WorkerThread>(
               program.empty() ? entry->make() : open_in_own_process(device, program), store_);
}

/// Replaces a CPU worker that is still busy with a stopped search, so that the next search does not
/// wait for a light cache, or for a user's function that never returns.
void DeviceManager::retire_cpu_if_busy() {
    const auto cpu = worker_threads_.find("cpu");
    if (cpu != worker_threads_.end() && cpu->second && cpu->second->is_busy()) {
        std::erase_if(retired_, [](const auto& worker_thread) {
            return !worker_thread->is_busy(Seconds(0));
        });
        retired_.push_back(std::move(worker_threads_.extract(cpu).mapped()));
    }
}

const Discovery& DeviceManager::discover(Backend backend) {
    if (!discoveries_.contains(backend)) {
        switch (backend) {
        case Backend::cpu: discoveries_[backend].entries = {cpu::discover(threads_)}; break;
        case Backend::cuda: discoveries_[backend] = cuda::discover(); break;
        case Backend::opencl: discoveries_[backend] = opencl::discover(); break;
        }
    }
    return discoveries_.at(backend);
}

} // namespace sluice
