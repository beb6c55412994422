#include "algorithm/kawpow/algorithm.hpp"

#include "algorithm/kawpow/cpu_kernels.hpp"
#include "algorithm/kawpow/program.hpp"
#include "family/dag/job.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/kawpow.hpp"
#include "util/bytes.hpp"

namespace sluice::kawpow {
namespace {

constexpr std::string_view gpu_entry = "algorithm/kawpow/gpu.kernel.h";
constexpr u64 revision = 0x87f8399b2a1d47a9; ///< See TuningSpace::revision.
constexpr u64 epoch_blocks = 7500;
constexpr u64 period_blocks = 3;
constexpr u64 cache_bytes = KAWPOW_CACHE_WORDS * sizeof(u32);

std::pair<u64, u64> epoch_of(u64 block) { return {block / epoch_blocks, block / epoch_blocks}; }

/// Returns the start of the next period. Every epoch starts with a period, so a new DAG is known
/// about three minutes ahead.
std::optional<u64> next_change(u64 block) {
    return block - (block % period_blocks) + period_blocks;
}

reference::ProofOfWork hash(const dag::DagBlock& block, u64 nonce) {
    return reference::kawpow(block.epoch->light(), block.epoch->head(),
                             block.number / period_blocks, block.header_hash, nonce);
}

KawpowProgram program_for(const dag::DagBlock& block) {
    return program_of(block.number / period_blocks);
}

Demand demand(const dag::DagBlock& block) { return demand_of(program_for(block)); }

/// The CPU interprets the program, which follows the DagConstants in its constants.
Variants<dag::DagBlock> cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, demand,
                           []<InstructionSet Set>(Plan& plan, const dag::DagBlock& block) {
                               plan.kernel.cpu = vector_kernel<Set>(block.is_light);
                               append(plan.constants, memory_of(program_for(block)));
                               plan.datasets.push_back(block.epoch->head_dataset());
                           });
}

/// Returns a variant that keeps `copies` copies of the cache in shared memory. A GPU compiles the
/// program into its kernel.
Variant<dag::DagBlock> gpu_variant(const char* name, u32 copies) {
    const auto complete = [copies](Plan& plan, const dag::DagBlock& block, const Tuning&) {
        plan.kernel.source =
            source_of(program_for(block)) +
            specialise(gpu_entry, {{"PARTS", plan.datasets.size()}, {"COPIES", copies}});
        plan.kernel.shared_bytes = copies * u32{cache_bytes};
        plan.datasets.push_back(block.epoch->head_dataset());
    };
    return {name, complete, demand};
}

bool fits_eight_copies(const DeviceInfo& device) {
    return device.backend == Backend::cuda && device.shared_bytes >= 8 * cache_bytes;
}

Variants<dag::DagBlock> gpu_variants(const DeviceInfo& device) {
    if (fits_eight_copies(device)) {
        return {gpu_variant("x8", 8), gpu_variant("x1", 1)};
    }
    return {gpu_variant("x1", 1)};
}

TuningSpace tuning_space(const DeviceInfo& device) {
    TuningSpace space{.revision = revision,
                      .blocks_per_unit = {1024, 0, 4, 8, 32},
                      .block_multiple = KAWPOW_LANES};
    if (nvidia_architecture(device) != 0) {
        space.block_multiple = 32;
        space.register_caps = {48, 64};
    }
    // Eight copies leave room for only one block on a multiprocessor, so that block must be large.
    if (fits_eight_copies(device)) {
        space.block_sizes = {1024, 512, 256};
        space.blocks_per_unit = {1024, 1, 2, 4, 32};
        space.register_caps = {64, 48};
    }
    return space;
}

constexpr dag::DagSpec spec{.name = "kawpow",
                            .dag_format = {.parents = reference::kawpow_parents, .page_bytes = 256},
                            .epoch_of = epoch_of,
                            .last_block = ((dag::last_epoch + 1) * epoch_blocks) - 1,
                            .next_change = next_change,
                            .hash = hash,
                            .tuning_space = tuning_space,
                            .variants = {.cpu = cpu_variants, .gpu = gpu_variants}};

/// This answer comes from the tests of Ravencoin's cpp-kawpow.
std::vector<KnownAnswer> known_answers() {
    return {dag::known_answer(
        spec, 99, "de37e1824c86d35d154cf65a88de6d9286aec4f7f10c3fc9f0fa1bcc2687188d", 0x3917afab,
        "aa85340690f2e907054324a5021937910e15edfd1ef1577231843e7d32ec3a61")};
}

} // namespace

std::vector<Algorithm> algorithms() {
    return {dag::algorithm_for<spec>(known_answers, period_blocks)};
}

} // namespace sluice::kawpow
