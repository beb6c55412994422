#include "backend/cuda/driver.hpp"

#include "backend/common/driver_library.hpp"
#include "core/device.hpp"
#include "platform/driver_libraries.hpp"

namespace sluice::cuda {
namespace {

Driver bind_driver(const SharedLibrary& library) {
    Driver loaded;
#define SLUICE_BIND(name, symbol, parameters) library.bind(loaded.name, #symbol);
    SLUICE_CUDA_FUNCTIONS(SLUICE_BIND)
#undef SLUICE_BIND
    return loaded;
}

/// The codes from `stack_error` to `launch_failed` are all faults in a kernel.
bool is_permanent(CudaStatus code) {
    return code == memory_error || code == illegal_address || code == launch_timeout ||
           (code >= stack_error && code <= launch_failed);
}

} // namespace

const Driver& driver() {
    static const Driver loaded = load_driver_library(
        cuda_library_name(), "install NVIDIA's driver, 525 or newer", bind_driver);
    return loaded;
}

void check(CudaStatus code, const char* action) {
    if (code == 0) {
        return;
    }
    const char* text = nullptr;
    driver().error_text(code, &text);
    const std::string message = format("could not {}: {} (CUDA error {})", action,
                                       text != nullptr ? text : "unknown error", code);
    if (is_permanent(code)) {
        throw DriverLost(message);
    }
    throw DeviceError(message);
}

} // namespace sluice::cuda
