// The part of NVML that sluice uses. None of these calls changes a card's settings. A test compares
// these declarations with nvml.h.
#pragma once

namespace sluice::nvml {

// X(our name, exported symbol, parameters)
#define SLUICE_NVML_FUNCTIONS(X)                                                                   \
    X(init, nvmlInit_v2, ())                                                                       \
    X(find, nvmlDeviceGetHandleByPciBusId_v2, (const char*, void**))                               \
    X(millijoules, nvmlDeviceGetTotalEnergyConsumption, (void*, unsigned long long*))              \
    X(celsius, nvmlDeviceGetTemperature, (void*, int, unsigned*))                                  \
    X(milliwatts, nvmlDeviceGetPowerUsage, (void*, unsigned*))                                     \
    X(fan_percent, nvmlDeviceGetFanSpeed, (void*, unsigned*))                                      \
    X(megahertz, nvmlDeviceGetClockInfo, (void*, int, unsigned*))

struct Nvml {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the macro expands to a declaration.
#define SLUICE_DECLARE(name, symbol, parameters) int(*name) parameters = nullptr;
    SLUICE_NVML_FUNCTIONS(SLUICE_DECLARE)
#undef SLUICE_DECLARE
};

} // namespace sluice::nvml
