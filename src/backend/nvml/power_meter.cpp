#include "backend/nvml/power_meter.hpp"

#include "backend/common/driver_library.hpp"
#include "backend/nvml/nvml.hpp"
#include "platform/driver_libraries.hpp"

namespace sluice::nvml {
namespace {

struct LoadedNvml {
    Nvml functions;      ///< They are all null if NVML cannot be used.
    std::string failure; ///< Why NVML cannot be used, or empty.
};

Nvml bind_nvml(const SharedLibrary& library) {
    Nvml functions;
#define SLUICE_BIND(name, symbol, parameters) library.bind(functions.name, #symbol);
    SLUICE_NVML_FUNCTIONS(SLUICE_BIND)
#undef SLUICE_BIND
    return functions;
}

LoadedNvml start_nvml() {
    try {
        const Nvml functions =
            load_driver_library(nvml_library_name(), "it comes with NVIDIA's driver", bind_nvml);
        if (const int code = functions.init(); code != 0) {
            return {{}, format("NVML could not start (NVML error {})", code)};
        }
        return {functions, {}};
    } catch (const DeviceError& error) {
        return {{}, error.what()};
    }
}

const LoadedNvml& loaded_nvml() {
    static const LoadedNvml loaded = start_nvml();
    return loaded;
}

const Nvml& nvml() { return loaded_nvml().functions; }

void* find_card(const DeviceInfo& device) {
    void* card = nullptr;
    const bool found = !device.pci_address.empty() && nvml().find != nullptr &&
                       nvml().find(device.pci_address.c_str(), &card) == 0;
    return found ? card : nullptr;
}

} // namespace

std::string why_no_reading(const DeviceInfo& device) {
    // CUDA and OpenCL both give an NVIDIA card an architecture such as "sm_90".
    if (!device.architecture.starts_with("sm_")) {
        return "only NVIDIA's GPUs report one";
    }
    const std::string& failure = loaded_nvml().failure;
    return failure.empty() ? "NVML does not report one for it" : failure;
}

Sensors read(const DeviceInfo& device) {
    constexpr int chip_sensor = 0;
    constexpr int core_clock = 0;
    constexpr int memory_clock = 2;
    void* card = find_card(device);
    if (card == nullptr) {
        return {};
    }
    const auto reading = [card](double unit, auto function, auto... which) {
        unsigned value = 0;
        return function(card, which..., &value) == 0 ? std::optional(value / unit) : std::nullopt;
    };
    return {.celsius = reading(1, nvml().celsius, chip_sensor),
            .watts = reading(1000, nvml().milliwatts),
            .fan_percent = reading(1, nvml().fan_percent),
            .core_mhz = reading(1, nvml().megahertz, core_clock),
            .memory_mhz = reading(1, nvml().megahertz, memory_clock)};
}

PowerMeter::PowerMeter(const DeviceInfo& device) : card_(find_card(device)) {}

void PowerMeter::sample() {
    unsigned long long millijoules = 0;
    unsigned milliwatts = 0;
    if (card_ != nullptr && nvml().millijoules(card_, &millijoules) == 0) {
        const double joules = static_cast<double>(millijoules) / 1000;
        if (joules > last_joules_.value_or(joules)) {
            energy_samples_.push_back({seconds_since(start_), joules});
        }
        last_joules_ = joules;
    } else if (card_ != nullptr && nvml().milliwatts(card_, &milliwatts) == 0) {
        summed_watts_ += milliwatts / 1000.0;
        ++power_sample_count_;
    }
}

std::optional<double> PowerMeter::watts() const {
    if (energy_samples_.size() < 2) {
        return power_sample_count_ > 0 ? std::optional(summed_watts_ / power_sample_count_)
                                       : std::nullopt;
    }
    // Power is the slope of energy over time. A least-squares fit evens out the delay in noticing
    // each change of the counter.
    double mean_seconds = 0;
    for (const EnergySample& point : energy_samples_) {
        mean_seconds += point.seconds / static_cast<double>(energy_samples_.size());
    }
    double covariance = 0;
    double variance = 0;
    for (const EnergySample& point : energy_samples_) {
        covariance +=
            (point.seconds - mean_seconds) * (point.joules - energy_samples_.front().joules);
        variance += (point.seconds - mean_seconds) * (point.seconds - mean_seconds);
    }
    return covariance / variance;
}

} // namespace sluice::nvml
