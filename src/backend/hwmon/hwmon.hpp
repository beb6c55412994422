// Reads the sensors that Linux's hwmon offers for a card, as it does for AMD's.
#pragma once

#include "core/sensors.hpp"

#include <filesystem>

namespace sluice::hwmon {

/// `devices` is the folder that has an entry for each PCI address. Where there is no such folder,
/// as on Windows, every value is missing. It only reads files.
Sensors read(const std::string& pci_address,
             const std::filesystem::path& devices = "/sys/bus/pci/devices");

} // namespace sluice::hwmon
