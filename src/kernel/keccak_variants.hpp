// What the searches that are built on Keccak-f[1600] share: their GPU variants and their demands.
#pragma once

#include "kernel/variants.hpp"

namespace sluice {

/// A round has 75 instructions for theta, 47 for rho, 50 for chi and 2 for iota. The last round
/// has only 55, because it computes only the word that is tested first.
inline Demand keccak_demand(double permutations) {
    return {.logic = (174 * ((24 * permutations) - 1)) + 55};
}

/// A sliced round has 122 logical instructions and 52 shuffles. The first round needs only chi and
/// iota, and the last only the digest's row.
inline Demand sliced_keccak_demand(double permutations) {
    const double whole_rounds = (24 * permutations) - 2;
    return {.logic = (122 * whole_rounds) + 52 + 40, .shuffles = (52 * whole_rounds) + 13};
}

/// From Ampere on, a multiprocessor does one shuffle in the time of two logical instructions.
inline bool prefers_sliced_keccak(const DeviceInfo& device) {
    return nvidia_architecture(device) >= 80;
}

/// Keccak has no additions, so it has nothing to send to the multiply pipe.
template <class Input>
Variants<Input> keccak_variants(const DeviceInfo& device, const Variant<Input>& plain,
                                const Variant<Input>& sliced) {
    Variants<Input> variants{plain};
    if (nvidia_architecture(device) != 0) {
        variants.insert(prefers_sliced_keccak(device) ? variants.begin() : variants.end(), sliced);
    }
    return variants;
}

/// See TuningSpace::revision. The second applies where the sliced variant is the default.
inline TuningSpace keccak_tuning_space(const DeviceInfo& device, u64 revision,
                                       u64 sliced_revision) {
    TuningSpace space{
        .revision = revision, .block_sizes = {128, 256, 64}, .whole_warp_variants = {"sliced"}};
    if (prefers_sliced_keccak(device)) {
        space.revision = sliced_revision;
        space.register_caps = {128, 0};
    }
    return space;
}

} // namespace sluice
