#include "algorithm/progpow/algorithm.hpp"

#include "algorithm/progpow/cpu_kernels.hpp"
#include "algorithm/progpow/members.hpp"
#include "algorithm/progpow/program.hpp"
#include "family/dag/job.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "util/bytes.hpp"

namespace sluice::progpow {
namespace {

constexpr std::string_view gpu_entry = "algorithm/progpow/gpu.kernel.h";
constexpr u64 revision = 0x87f8399b2a1d47a9; ///< See TuningSpace::revision.
constexpr u64 revision_for_two_hashes = 0x5d1c7a0e93b6f428;
constexpr u64 cache_bytes = PROGPOW_CACHE_WORDS * sizeof(u32);

/// A member with half the registers leaves a GPU thread room for a second hash, which keeps twice
/// as many DAG reads in flight. Such a member also reads the cache less, and gains nothing from
/// copies.
template <const Member& Of>
constexpr u32 hashes_together = 2 * Of.parameters.registers <= PROGPOW_MAX_REGISTERS ? 2 : 1;

template <const Member& Of> ProgpowConstants program_for(const dag::DagBlock& block) {
    return program_of(Of.parameters, block.number / Of.period_blocks);
}

template <const Member& Of> Demand demand(const dag::DagBlock& block) {
    return demand_of(program_for<Of>(block));
}

/// The CPU interprets the program, which follows the DagConstants in its constants.
template <const Member& Of> Variants<dag::DagBlock> cpu_variants(const DeviceInfo& device) {
    return vector_variants(
        device, demand<Of>, []<InstructionSet Set>(Plan& plan, const dag::DagBlock& block) {
            plan.kernel.cpu = vector_kernel<Set>(block.is_light);
            const Bytes program = memory_of(program_for<Of>(block));
            append(plan.constants, std::span(program).subspan(sizeof(DagConstants)));
            plan.datasets.push_back(block.epoch->head_dataset());
        });
}

/// Returns a variant that keeps `copies` copies of the cache in shared memory. A GPU compiles the
/// program into its kernel.
template <const Member& Of> Variant<dag::DagBlock> gpu_variant(const char* name, u32 copies) {
    const auto complete = [copies](Plan& plan, const dag::DagBlock& block, const Tuning&) {
        plan.kernel.source = source_of(program_for<Of>(block)) +
                             specialise(gpu_entry, {{"PARTS", plan.datasets.size()},
                                                    {"COPIES", copies},
                                                    {"TOGETHER", hashes_together<Of>}});
        plan.kernel.shared_bytes = copies * u32{cache_bytes};
        plan.datasets.push_back(block.epoch->head_dataset());
    };
    return {name, complete, demand<Of>};
}

template <const Member& Of> bool offers_eight_copies(const DeviceInfo& device) {
    return hashes_together<Of> == 1 && device.backend == Backend::cuda &&
           device.shared_bytes >= 8 * cache_bytes;
}

template <const Member& Of> Variants<dag::DagBlock> gpu_variants(const DeviceInfo& device) {
    if (offers_eight_copies<Of>(device)) {
        return {gpu_variant<Of>("x8", 8), gpu_variant<Of>("x1", 1)};
    }
    return {gpu_variant<Of>("x1", 1)};
}

template <const Member& Of> TuningSpace tuning_space(const DeviceInfo& device) {
    TuningSpace space{.revision = hashes_together<Of> == 1 ? revision : revision_for_two_hashes,
                      .blocks_per_unit = {1024, 0, 4, 8, 32},
                      .block_multiple = PROGPOW_LANES};
    if (nvidia_architecture(device) != 0) {
        space.block_multiple = 32;
        space.register_caps = {hashes_together<Of> == 1 ? 48U : 56U, 64};
    }
    // Eight copies leave room for only one block on a multiprocessor, so that block must be large.
    if (offers_eight_copies<Of>(device)) {
        space.block_sizes = {1024, 512, 256};
        space.blocks_per_unit = {1024, 1, 2, 4, 32};
        space.register_caps = {64, 48};
    }
    return space;
}

/// Every epoch starts with a period, so preparing the next program prepares any new DAG too.
template <const Member& Of>
constexpr dag::DagSpec spec{
    .name = Of.name,
    .dag_format = Of.dag_format,
    .epoch_of = [](u64 block) { return Of.epoch_after(block / Of.epoch_blocks); },
    .last_block = Of.last_block,
    .next_change =
        [](u64 block) {
            return std::optional(block - (block % Of.period_blocks) + Of.period_blocks);
        },
    .hash =
        [](const dag::DagBlock& block, u64 nonce) {
            return reference::progpow(Of.parameters, block.epoch->light(), block.epoch->head(),
                                      block.number / Of.period_blocks, to_digest(block.header),
                                      nonce);
        },
    .tuning_space = tuning_space<Of>,
    .variants = {.cpu = cpu_variants<Of>, .gpu = gpu_variants<Of>}};

template <const Member& Of> Algorithm algorithm_of() {
    const auto known_answers = [] {
        const auto& [block, header_hash, nonce, final_hash] = Of.known_answer;
        return std::vector{dag::known_answer(spec<Of>, block, header_hash, nonce, final_hash)};
    };
    Algorithm algorithm = dag::algorithm_for<spec<Of>>(known_answers, Of.period_blocks);
    algorithm.takes_epoch = Of.takes_epoch;
    return algorithm;
}

template <const Member&... Rows>
std::vector<Algorithm> algorithms_of(MemberList<Rows...> /*list*/) {
    return {algorithm_of<Rows>()...};
}

} // namespace

std::vector<Algorithm> algorithms() { return algorithms_of(Members{}); }

} // namespace sluice::progpow
