// Engine::mine: gives the miner its algorithm, its devices and their sensors.
#include "mining/mine.hpp"
#include "api/device_manager.hpp"
#include "api/registry.hpp"
#include "api/workload.hpp"
#include "backend/hwmon/hwmon.hpp"
#include "backend/nvml/power_meter.hpp"
#include "sluice/sluice.hpp"

namespace sluice {
namespace {

Sensors read_sensors(const DeviceInfo& device) {
    return device.architecture.starts_with("sm_") ? nvml::read(device)
                                                  : hwmon::read(device.pci_address);
}

/// Opens the miner's devices, each GPU in a process of its own if the options ask for that. The
/// destructor ends those processes, and does not wait for one that is compiling or has hung.
class RigDevices {
public:
    RigDevices(DeviceManager& manager, const MineOptions& options)
        : manager_(&manager), options_(&options) {}
    RigDevices(const RigDevices&) = delete;
    RigDevices& operator=(const RigDevices&) = delete;
    ~RigDevices() {
        for (const auto& [id, worker] : isolated_) {
            worker->give_up();
        }
    }

    WorkerThreads select() {
        WorkerThreads workers = manager_->select(*options_, *options_);
        for (auto& worker : workers) {
            worker = is_isolated(worker->info()) ? reopen(worker->info()) : worker;
        }
        return workers;
    }

    std::shared_ptr<WorkerThread> reopen(const DeviceInfo& device) {
        if (!is_isolated(device)) {
            return manager_->reopen(device, "");
        }
        return isolated_[device.id] = manager_->reopen(device, options_->device_program);
    }

private:
    [[nodiscard]] bool is_isolated(const DeviceInfo& device) const {
        return device.backend != Backend::cpu && !options_->device_program.empty();
    }

    DeviceManager* manager_;
    const MineOptions* options_;
    std::map<std::string, std::shared_ptr<WorkerThread>> isolated_;
};

} // namespace

MiningStatus Engine::mine(const MineOptions& options) {
    const Algorithm& algorithm = find_algorithm("algorithm", options.algorithm, &Algorithm::block);
    Workload typical;
    typical.algorithm = algorithm.name;
    typical.chain.dataset_bytes = options.dataset_bytes;
    RigDevices devices(*device_manager_, options);
    return mining::mine(
        options, {.algorithm = &algorithm,
                  .hash_cost = job_series(typical).make(0)->cost(),
                  .user_agent = format("sluice/{}", version()),
                  .select_workers = [&] { return devices.select(); },
                  .reopen_device = [&](const DeviceInfo& device) { return devices.reopen(device); },
                  .read_sensors = read_sensors});
}

} // namespace sluice
