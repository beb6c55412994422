#include "backend/nvml/power_meter.hpp"

#include "backend/nvml/nvml.hpp"
#include "core/shared_library.hpp"
#include "sluice/types.hpp"

namespace sluice::nvml {
namespace {

/// All null if there is no working NVML.
Nvml load() {
    const auto library = SharedLibrary::open("libnvidia-ml.so.1");
    if (!library) {
        return {};
    }
    try {
        Nvml loaded;
#define SLUICE_BIND(name, symbol, parameters) library->bind(loaded.name, #symbol);
        SLUICE_NVML_FUNCTIONS(SLUICE_BIND)
#undef SLUICE_BIND
        return loaded.init() == 0 ? loaded : Nvml{};
    } catch (const DeviceError&) {
        return {};
    }
}

const Nvml& nvml() {
    static const Nvml loaded = load();
    return loaded;
}

void* find_card(const DeviceInfo& device) {
    void* card = nullptr;
    const bool found = !device.pci_address.empty() && nvml().find != nullptr &&
                       nvml().find(device.pci_address.c_str(), &card) == 0;
    return found ? card : nullptr;
}

} // namespace

PowerMeter::PowerMeter(const DeviceInfo& device)
    : card_(find_card(device)), start_(Clock::now()), joules_at_start_(joules()) {}

void PowerMeter::sample() {
    unsigned milliwatts = 0;
    if (card_ != nullptr && !joules_at_start_ && nvml().milliwatts(card_, &milliwatts) == 0) {
        sampled_watts_ += milliwatts / 1000.0;
        ++samples_;
    }
}

std::optional<double> PowerMeter::watts() const {
    if (const auto now = joules(); now && joules_at_start_ && *now > *joules_at_start_) {
        return (*now - *joules_at_start_) / seconds_since(start_);
    }
    return samples_ > 0 ? std::optional(sampled_watts_ / samples_) : std::nullopt;
}

std::optional<double> PowerMeter::joules() const {
    unsigned long long millijoules = 0;
    if (card_ == nullptr || nvml().millijoules(card_, &millijoules) != 0) {
        return std::nullopt;
    }
    return static_cast<double>(millijoules) / 1000;
}

} // namespace sluice::nvml
