#include "tune/choice.hpp"

#include "core/device.hpp"
#include "util/parse.hpp"

namespace sluice {
namespace {

constexpr unsigned max_streams = 8;
constexpr unsigned warp_threads = 32;

void require_if_set(const char* option, std::optional<unsigned> value, unsigned lowest,
                    unsigned highest) {
    require_between(option, value.value_or(lowest), lowest, highest);
}

std::optional<unsigned> unless_zero(unsigned value) {
    return value == 0 ? std::nullopt : std::optional(value);
}

void validate_for_gpu(const Tuning& tuning, const TuningSpace& space, const DeviceInfo& device) {
    if (tuning.block_size > device.max_block_size) {
        throw InputError("block-size", format("a block holds at most {} threads on {}, not {}",
                                              device.max_block_size, device.id, tuning.block_size));
    }
    if (tuning.block_size % space.block_multiple != 0) {
        throw InputError("block-size",
                         format("the threads of {} work in groups of {}, which {} would split",
                                space.name, space.block_multiple, tuning.block_size));
    }
    if (std::ranges::count(variants_for(space, tuning.block_size), tuning.variant) == 0) {
        throw InputError("block-size",
                         format("the variant {} needs a multiple of {} threads, not {}",
                                tuning.variant, warp_threads, tuning.block_size));
    }
    LaunchOptions as_options;
    as_options.block_size = tuning.block_size;
    as_options.grid_size = unless_zero(tuning.grid_size);
    as_options.register_cap = unless_zero(tuning.register_cap);
    validate(as_options);
}

} // namespace

void validate(const LaunchOptions& options) {
    require_if_set("block-size", options.block_size, 1, 1024);
    require_if_set("grid-size", options.grid_size, 1, max_grid_size);
    require_if_set("work-per-thread", options.work_per_thread, 1, 1U << 20U);
    require_if_set("streams", options.streams, 1, max_streams);
    require_if_set("register-cap", options.register_cap, 24, 255);
    require_if_set("intensity", options.intensity, 8, 31);
    if (!(options.max_latency >= 0.001) || options.max_latency > 5) {
        throw InputError("max-latency", "must be between 1 ms and 5 s");
    }
}

bool has_overrides(const LaunchOptions& options) {
    return options.base || options.variant || options.block_size || options.grid_size ||
           options.work_per_thread || options.streams || options.register_cap;
}

unsigned grid_of(unsigned blocks_per_unit, const DeviceInfo& device) {
    return std::min(blocks_per_unit, max_grid_size / device.units) * device.units;
}

Tuning default_tuning(const TuningSpace& space, const DeviceInfo& device) {
    Tuning tuning;
    tuning.variant = space.variants.front();
    if (device.backend != Backend::cpu) {
        tuning.block_size = std::min(space.block_sizes.front(), device.max_block_size);
        tuning.grid_size = grid_of(space.blocks_per_unit.front(), device);
        tuning.register_cap = space.register_caps.front();
    }
    return tuning;
}

std::vector<std::string> variants_for(const TuningSpace& space, unsigned block_size) {
    std::vector<std::string> variants = space.variants;
    std::erase_if(variants, [&](const std::string& variant) {
        return block_size % warp_threads != 0 &&
               std::ranges::count(space.whole_warp_variants, variant) != 0;
    });
    return variants;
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
    require_if_set("streams", tuning.streams, 1, max_streams);
    if (device.backend != Backend::cpu) {
        tuning.block_size = options.block_size.value_or(tuning.block_size);
        tuning.grid_size = options.grid_size.value_or(tuning.grid_size);
        tuning.work_per_thread = options.work_per_thread.value_or(tuning.work_per_thread);
        tuning.register_cap = options.register_cap.value_or(tuning.register_cap);
        const std::vector<std::string> possible = variants_for(space, tuning.block_size);
        if (!options.variant && std::ranges::count(possible, tuning.variant) == 0) {
            tuning.variant = possible.at(0);
        }
        validate_for_gpu(tuning, space, device);
    }
    return tuning;
}

} // namespace sluice
