#include "algorithm/fishhash/algorithm.hpp"

#include "algorithm/fishhash/cpu_kernels.hpp"
#include "algorithm/fishhash/steps.kernel.h"
#include "family/dag/job.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/fishhash.hpp"
#include "util/bytes.hpp"

namespace sluice::fishhash {
namespace {

constexpr std::string_view gpu_entry = "algorithm/fishhash/gpu.kernel.h";
constexpr u64 revision = 0x4be1d07a93c5f862; ///< See TuningSpace::revision.

/// The nonce is the header's last eight bytes, highest first.
reference::ProofOfWork hash(const dag::DagBlock& block, u64 nonce) {
    Bytes header(block.header.begin(), block.header.end() - sizeof nonce);
    append(header, reversed(memory_of(nonce)));
    return reference::fishhash(block.epoch->light(), header);
}

Bytes header_constants(const dag::DagBlock& block) {
    word state[16]{};
    std::ranges::transform(sha256_initial, std::begin(state), splat);
    for (const std::size_t start : {0U, 64U}) {
        word words[16];
        for (std::size_t i = 0; i < 16; ++i) {
            words[i] = splat(load_le32(block.header, start + (4 * i)));
        }
        fishhash_compress(state, words, 64, start == 0 ? u32{BLAKE3_CHUNK_START} : 0);
    }
    FishhashHeader header{};
    for (std::size_t i = 0; i < 8; ++i) {
        header.chaining_value[i] = get_lane(state[i], 0);
    }
    std::memcpy(static_cast<void*>(header.last_words), &block.header[128],
                sizeof header.last_words);
    return memory_of(header);
}

/// A hash has three BLAKE3 blocks. In each step, each pair of the mix's words takes four XORs and
/// five multiplications.
Demand demand(const dag::DagBlock& /*block*/) {
    constexpr double pairs = 16 * int{FISHHASH_STEPS};
    return {.logic = (3 * 448) + (4 * pairs), .arithmetic = (3 * 336) + (5 * pairs)};
}

Variants<dag::DagBlock> cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, demand,
                           []<InstructionSet Set>(Plan& plan, const dag::DagBlock& block) {
                               plan.kernel.cpu = vector_kernel<Set>(block.is_light);
                               append(plan.constants, header_constants(block));
                           });
}

/// Returns a variant in which a group of eight threads has `hashes` hashes in progress at once.
Variant<dag::DagBlock> gpu_variant(const char* name, u32 hashes) {
    const auto complete = [hashes](Plan& plan, const dag::DagBlock& block, const Tuning&) {
        plan.kernel.source =
            specialise(gpu_entry, {{"PARTS", plan.datasets.size()}, {"TOGETHER", hashes}});
        append(plan.constants, header_constants(block));
    };
    return {name, complete, demand};
}

Variants<dag::DagBlock> gpu_variants(const DeviceInfo& /*device*/) {
    return {gpu_variant("x2", 2), gpu_variant("x1", 1), gpu_variant("x4", 4)};
}

TuningSpace tuning_space(const DeviceInfo& device) {
    return dag::tuning_space_for_groups_of_eight(device, revision);
}

/// The DAG never changes. Its sizes are Ethash's in epoch 448.
constexpr dag::DagSpec spec{
    .name = "fishhash",
    .dag_format = {.parents = 512,
                   .page_bytes = 128,
                   .fixed_seed =
                       "eb0163aef2ab1c5a66310c1c14d60f4255a9b39b0edf26539844f117ad672119"},
    .epoch_of = nullptr,
    .last_block = 0,
    .next_change = nullptr,
    .hash = hash,
    .tuning_space = tuning_space,
    .variants = {.cpu = cpu_variants, .gpu = gpu_variants},
    .accesses = 3 * FISHHASH_STEPS,
    .header_bytes = FISHHASH_HEADER_BYTES,
    .fixed_epoch = {448}};

/// Iron Fish's own code computed this answer, for a header of zeros.
std::vector<KnownAnswer> known_answers() {
    return {dag::known_answer(spec, 0, to_hex(Bytes(FISHHASH_HEADER_BYTES)), 0,
                              "f96b6d14b00a8437cb30448faf04b7cf2928ab8488f95ff8a1ed8dc02f0fb71d")};
}

} // namespace

std::vector<Algorithm> algorithms() { return {dag::algorithm_for<spec>(known_answers)}; }

} // namespace sluice::fishhash
