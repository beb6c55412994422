#include "python/results.hpp"

#include "api/selection.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace sluice::python {
namespace {

template <class... Fields> nb::object instance_of(const char* name, const Fields&... fields) {
    return nb::module_::import_("sluice._results").attr(name)(fields...);
}

} // namespace

nb::object to_python(const Hit& hit) {
    return instance_of("Hit", hit.index, nb::bytes(hit.hash.data(), hit.hash.size()), hit.details);
}

nb::object to_python(const Progress& progress) {
    return instance_of("Progress", to_python(progress.searched), to_python(progress.total),
                       to_python(progress.hits), progress.rate, progress.chance,
                       progress.seconds_left);
}

nb::object to_python(const Result& result) {
    nb::list devices;
    for (const DeviceReport& device : result.devices) {
        devices.append(
            instance_of("DeviceReport", device.id, to_python(device.searched), device.false_hits,
                        device.error.empty() ? std::nullopt : std::optional(device.error)));
    }
    return instance_of("Result", std::string(to_string(result.status)), to_python(result.hits),
                       to_python(result.searched), result.seconds, result.rate(),
                       result.setup_seconds, result.resume_from, to_python(result.resume_count),
                       devices);
}

nb::object to_python(const DeviceInfo& device) {
    return instance_of("Device", device.id, std::string(backend_name(device.backend)), device.name,
                       device.is_gpu, device.architecture, device.driver, device.units,
                       device.memory_bytes, device.features);
}

nb::object to_python(const BenchResult& result) {
    return instance_of("BenchResult", result.algorithm, result.device,
                       instance_of("Spread", result.rate.min, result.rate.mean, result.rate.max),
                       result.hits, result.expected_hits, result.watts, result.joules_per_hash);
}

} // namespace sluice::python
