// Choosing among kernels at run time.
#pragma once

#include "kernel/instruction_set.hpp"
#include "kernel/source.hpp"
#include "sluice/devices.hpp"

#include <algorithm>
#include <string_view>

namespace sluice {

inline bool has_feature(const DeviceInfo& device, std::string_view feature) {
    return std::ranges::find(device.features, feature) != device.features.end();
}

/// 90 for sm_90, under either back end; 0 for another vendor's device.
inline int nvidia_architecture(const DeviceInfo& device) {
    return device.architecture.starts_with("sm_") ? std::stoi(device.architecture.substr(3)) : 0;
}

/// Before Volta, a 32-bit multiplication takes several instructions.
inline bool has_multiply_pipe(const DeviceInfo& device) {
    return nvidia_architecture(device) >= 70;
}

/// The vector variants that `device` can run, widest first.
inline std::vector<std::string> vector_variants(const DeviceInfo& device) {
    std::vector<std::string> variants;
    for (const char* feature : {"avx512", "avx2"}) {
        if (has_feature(device, feature)) {
            variants.emplace_back(feature);
        }
    }
    variants.emplace_back("portable");
    return variants;
}

/// For an algorithm with a cpu_vectors.cpp. Best first.
inline std::vector<std::string> variants_for(const DeviceInfo& device,
                                             const std::vector<std::string>& on_a_gpu) {
    return device.backend == Backend::cpu ? vector_variants(device) : on_a_gpu;
}

/// For a kernel that can send its additions to NVIDIA's multiply pipe.
inline std::vector<std::string> adder_variants(const DeviceInfo& device) {
    return has_multiply_pipe(device) ? std::vector<std::string>{"imad", "plain"}
                                     : variants_for(device, {"plain"});
}

/// What tells such a kernel its variant.
inline Definition multiply_in(std::string_view variant) {
    return {"MULTIPLY", variant == "imad" ? 1U : 0U};
}

/// Calls pick.operator()<Set>() with the set that one of vector_variants() names.
template <class Pick>
auto for_vector_variant([[maybe_unused]] std::string_view variant, const Pick& pick) {
#ifdef __x86_64__
    if (variant == "avx512") {
        return pick.template operator()<InstructionSet::avx512>();
    }
    if (variant == "avx2") {
        return pick.template operator()<InstructionSet::avx2>();
    }
#endif
    return pick.template operator()<InstructionSet::portable>();
}

} // namespace sluice
