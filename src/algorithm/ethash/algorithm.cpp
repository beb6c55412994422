#include "algorithm/ethash/algorithm.hpp"

#include "algorithm/ethash/cpu_kernels.hpp"
#include "family/dag/job.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"

namespace sluice::ethash {
namespace {

constexpr std::string_view gpu_entry = "algorithm/ethash/gpu.kernel.h";
constexpr u64 revision = 0x7192f0800e924e80; ///< See TuningSpace::revision.
constexpr u64 epoch_blocks = reference::ethash_epoch_blocks;
using reference::first_etchash_block;
/// This is about ten minutes. Preparing sooner would hold a second DAG in memory for no gain.
constexpr u64 look_ahead_blocks = 50;

template <bool Classic> u64 epoch_length(u64 block) {
    return Classic && block >= first_etchash_block ? 2 * epoch_blocks : epoch_blocks;
}

template <bool Classic> dag::EpochNumber epoch_of(u64 block) {
    const u64 length = epoch_length<Classic>(block);
    return {block / length, block / length * length / epoch_blocks};
}

template <bool Classic> std::optional<u64> next_change(u64 block) {
    const u64 left = epoch_length<Classic>(block) - (block % epoch_length<Classic>(block));
    return left <= look_ahead_blocks ? std::optional(block + left) : std::nullopt;
}

reference::ProofOfWork hash(const dag::DagBlock& block, u64 nonce) {
    return reference::ethash(block.epoch->light(), to_digest(block.header), nonce);
}

/// A hash has two Keccak permutations, whose 24 rounds take 180 operations on 32-bit halves of
/// lanes, and 64 steps of FNV over 32 words.
Demand demand(const dag::DagBlock& /*block*/) {
    return {.logic = (2 * 24 * 180) + (64 * 32), .arithmetic = 64 * 32};
}

Variants<dag::DagBlock> cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, demand,
                           []<InstructionSet Set>(Plan& plan, const dag::DagBlock& block) {
                               plan.kernel.cpu = vector_kernel<Set>(block.is_light);
                           });
}

/// Returns a variant in which a group of eight threads has `hashes` hashes in progress at once.
Variant<dag::DagBlock> gpu_variant(const char* name, u32 hashes) {
    const auto complete = [hashes](Plan& plan, const dag::DagBlock&, const Tuning&) {
        plan.kernel.source =
            specialise(gpu_entry, {{"PARTS", plan.datasets.size()}, {"TOGETHER", hashes}});
    };
    return {name, complete, demand};
}

Variants<dag::DagBlock> gpu_variants(const DeviceInfo& /*device*/) {
    return {gpu_variant("x4", 4), gpu_variant("x8", 8), gpu_variant("x2", 2)};
}

TuningSpace tuning_space(const DeviceInfo& device) {
    return dag::tuning_space_for_groups_of_eight(device, revision);
}

template <bool Classic>
constexpr dag::DagSpec spec{.name = Classic ? "etchash" : "ethash",
                            .dag_format = {.parents = 256, .page_bytes = 128},
                            .epoch_of = epoch_of<Classic>,
                            .last_block =
                                ((dag::last_epoch + 1) * epoch_blocks * (Classic ? 2 : 1)) - 1,
                            .next_change = next_change<Classic>,
                            .hash = hash,
                            .tuning_space = tuning_space,
                            .variants = {.cpu = cpu_variants, .gpu = gpu_variants}};

/// This is block 1 of Ethereum.
std::vector<KnownAnswer> ethash_answers() {
    return {dag::known_answer(
        spec<false>, 1, "85913a3057ea8bec78cd916871ca73802e77724e014dda65add3405d02240eb7",
        0x539bd4979fef1ec4, "000000002bc095dd4de049873e6302c3f14a7f2e5b5a1f60cdf1f1798164d610")};
}

/// This is Ethereum Classic's first block in a long epoch.
std::vector<KnownAnswer> etchash_answers() {
    return {dag::known_answer(spec<true>, first_etchash_block,
                              "b7fe8a02f0ab33c406a8c3e06798d76a976b6bba71caf160c457567dc127045f",
                              0x69710a743181b923,
                              "00000000000017278904dcdfafb400dce168398e74eb0ebaa36880203861585f")};
}

} // namespace

std::vector<Algorithm> algorithms() {
    return {dag::algorithm_for<spec<false>>(ethash_answers),
            dag::algorithm_for<spec<true>>(etchash_answers)};
}

} // namespace sluice::ethash
