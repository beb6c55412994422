#include "backend/hwmon/hwmon.hpp"

#include "platform/files.hpp"
#include "util/parse.hpp"

namespace sluice::hwmon {
namespace {

/// Returns the number in the file, divided by `unit`. A card that is asleep refuses the read.
std::optional<double> number_in(const std::filesystem::path& file, double unit) {
    try {
        const auto number = read_digits(trim(read_file(file, 32)), 10);
        return number ? std::optional(static_cast<double>(*number) / unit) : std::nullopt;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

/// The files hold millidegrees, microwatts and hertz.
Sensors sensors_in(const std::filesystem::path& folder) {
    const auto mean_watts = number_in(folder / "power1_average", 1e6);
    const double full_fan = std::max(number_in(folder / "pwm1_max", 1).value_or(255), 1.0);
    return {.celsius = number_in(folder / "temp1_input", 1e3),
            .watts = mean_watts ? mean_watts : number_in(folder / "power1_input", 1e6),
            .fan_percent = number_in(folder / "pwm1", full_fan / 100),
            .core_mhz = number_in(folder / "freq1_input", 1e6),
            .memory_mhz = number_in(folder / "freq2_input", 1e6)};
}

} // namespace

Sensors read(const std::string& pci_address, const std::filesystem::path& devices) {
    std::error_code missing;
    const std::filesystem::directory_iterator first(devices / pci_address / "hwmon", missing);
    return pci_address.empty() || first == std::filesystem::directory_iterator()
               ? Sensors{}
               : sensors_in(first->path());
}

} // namespace sluice::hwmon
