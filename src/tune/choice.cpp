#include "tune/choice.hpp"

#include "core/text.hpp"
#include "sluice/types.hpp"

#include <algorithm>

namespace sluice {
namespace {

void require_between(const char* option, std::optional<unsigned> value, unsigned least,
                     unsigned most) {
    if (value && (*value < least || *value > most)) {
        throw InputError(option, format("{} is not between {} and {}", *value, least, most));
    }
}

} // namespace

void validate(const LaunchOptions& options) {
    require_between("block-size", options.block_size, 1, 1024);
    // Kernels number their threads in 31 bits.
    require_between("grid-size", options.grid_size, 1, 1U << 20U);
    require_between("streams", options.streams, 1, 8);
    require_between("register-cap", options.register_cap, 24, 255);
    require_between("intensity", options.intensity, 8, 31);
    if (!(options.max_latency >= 0.001) || options.max_latency > 5) {
        throw InputError("max-latency", "must be between 1 ms and 5 s");
    }
}

Tuning default_tuning(const TuningSpace& space, const DeviceInfo& device) {
    Tuning tuning;
    tuning.variant = space.variants.front();
    if (device.backend != Backend::cpu) {
        tuning.block_size = std::min(space.block_sizes.front(), device.max_block_size);
        tuning.register_cap = space.register_caps.front();
    }
    return tuning;
}

Tuning with_overrides(Tuning tuning, const LaunchOptions& options, const TuningSpace& space,
                      const DeviceInfo& device) {
    tuning.variant = options.variant.value_or(tuning.variant);
    if (std::ranges::find(space.variants, tuning.variant) == space.variants.end()) {
        throw InputError("variant",
                         format("{} has no {} for {}; it has {}", device.id, quote(tuning.variant),
                                space.name, join(space.variants)));
    }
    tuning.streams = options.streams.value_or(tuning.streams);
    if (device.backend == Backend::cpu) {
        return tuning;
    }
    tuning.block_size = options.block_size.value_or(tuning.block_size);
    tuning.grid_size = options.grid_size.value_or(tuning.grid_size);
    tuning.register_cap = options.register_cap.value_or(tuning.register_cap);
    if (tuning.block_size > device.max_block_size) {
        throw InputError("block-size", format("a block holds at most {} threads on {}, not {}",
                                              device.max_block_size, device.id, tuning.block_size));
    }
    return tuning;
}

} // namespace sluice
