#include "api/device_process.hpp"

#include "backend/cuda/backend.hpp"
#include "backend/isolated/isolated.hpp"
#include "backend/opencl/backend.hpp"
#include "sluice/sluice.hpp"

namespace sluice {
namespace {

constexpr const char* serve_flag = "--serve-device";

/// When a card falls off the bus, those after it get lower numbers. So the address has priority.
std::unique_ptr<Device> find_device(const std::string& id, const std::string& address) {
    const Discovery found = id.starts_with("cuda") ? cuda::discover() : opencl::discover();
    const Discovery::Entry* best = nullptr;
    for (const Discovery::Entry& entry : found.entries) {
        const bool is_same_card = entry.info.pci_address == address;
        if (is_same_card && (entry.info.id == id || (best == nullptr && !address.empty()))) {
            best = &entry;
        }
    }
    if (best == nullptr) {
        throw DeviceError(found.missing.empty() ? "its driver no longer lists it" : found.missing);
    }
    return best->make();
}

} // namespace

std::unique_ptr<Device> open_in_own_process(const DeviceInfo& device, const std::string& program) {
    return isolated::make_device(
        device, program, {serve_flag, device.id, device.pci_address, std::string(version())});
}

void serve_device_if_asked(const std::vector<std::string>& arguments) {
    if (arguments.size() != 4 || arguments[0] != serve_flag) {
        return;
    }
    isolated::serve([&] {
        if (arguments[3] != version()) {
            throw DeviceError(format("the program that should drive it is sluice {}, not {}",
                                     version(), arguments[3]));
        }
        return find_device(arguments[1], arguments[2]);
    });
}

} // namespace sluice
