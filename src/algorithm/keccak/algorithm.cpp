#include "algorithm/keccak/algorithm.hpp"

#include "algorithm/keccak/cpu_kernels.hpp"
#include "algorithm/keccak/forms.hpp"
#include "family/puzzle/definitions.hpp"
#include "family/puzzle/helper_source.hpp"
#include "family/puzzle/job.hpp"
#include "kernel/host_words.hpp"
#include "kernel/keccak_split.kernel.h"
#include "kernel/keccak_variants.hpp"
#include "kernel/variants.hpp"
#include "reference/keccak.hpp"
#include "reference/openssl_hash.hpp"

namespace sluice::keccak {
namespace {

constexpr std::string_view gpu_entry = "algorithm/keccak/gpu.kernel.h";
constexpr std::string_view sliced_entry = "algorithm/keccak/sliced_gpu.kernel.h";

/// The padding starts with the byte `First`, and ends with the block's last bit.
template <u8 First> puzzle::Block sponge_block(const puzzle::MessageText& text, u64 number) {
    const puzzle::BlockFormat& format = *text.format;
    puzzle::Block block = text.unpadded_block(number);
    if (number == text.size() / format.bytes()) {
        format.add_byte(block, text.size() % format.bytes(), First);
        format.add_byte(block, format.bytes() - 1, 0x80);
    }
    return block;
}

u64 count_sponge_blocks(const puzzle::MessageText& text) {
    return (text.size() / text.format->bytes()) + 1;
}

std::array<word, KECCAK_BLOCK_WORDS> split_block(const puzzle::Block& block) {
    auto words = to_words<KECCAK_BLOCK_WORDS>(block.words.data());
    keccak_split(words.data(), KECCAK_BLOCK_WORDS, false);
    return words;
}

void absorb(u32* state, const puzzle::Block& block) {
    auto words = to_words<KECCAK_STATE_WORDS>(state);
    keccak_add_block(words.data(), split_block(block).data());
    keccak_split_rounds(words.data(), KECCAK_ROUNDS);
    from_words(words, state);
}

void split_digest(u32* digest) {
    auto words = to_words<8>(digest);
    keccak_split(words.data(), 8, false);
    from_words(words, digest);
}

Demand demand(const puzzle::MessageLayout& layout) {
    return keccak_demand(layout.varying_blocks());
}

Demand sliced_demand(const puzzle::MessageLayout& layout) {
    return sliced_keccak_demand(layout.varying_blocks());
}

Variants<puzzle::MessageLayout> cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, demand,
                           []<InstructionSet Set>(Plan& plan, const puzzle::MessageLayout& layout) {
                               plan.kernel.cpu = vector_kernel<Set>();
                               if (Set == InstructionSet::avx512) {
                                   join_lanes(plan, layout);
                               }
                           });
}

void complete_plain(Plan& plan, const puzzle::MessageLayout& layout, const Tuning& /*tuning*/) {
    plan.kernel.source = specialise(gpu_entry, {is_long(layout)});
}

void complete_sliced(Plan& plan, const puzzle::MessageLayout& layout, const Tuning& /*tuning*/) {
    plan.kernel.source = specialise(sliced_entry, {is_long(layout)});
    slice_steps(plan);
}

Variants<puzzle::MessageLayout> gpu_variants(const DeviceInfo& device) {
    return keccak_variants<puzzle::MessageLayout>(device, {"plain", complete_plain, demand},
                                                  {"sliced", complete_sliced, sliced_demand});
}

TuningSpace tuning_space(const DeviceInfo& device) {
    return keccak_tuning_space(device, 0x68d5bc3158b57e4c, 0x3b9e07c2d45a81f6);
}

std::vector<std::string> helper_source() {
    return {puzzle::c_table("keccak_round_constants", keccak_round_constants),
            puzzle::c_file("algorithm/keccak/helper.c")};
}

/// The two hashes differ only in their padding, so they share every kernel.
template <class Reference, u8 Padding>
constexpr puzzle::HashSpec spec_of(const char* name) noexcept {
    return {
        .name = name,
        .construction = {.name = "keccak",
                         .blocks = {KECCAK_BLOCK_WORDS, false, count_sponge_blocks,
                                    sponge_block<Padding>},
                         .initial = {},
                         .absorb = absorb,
                         .prepare = [](const puzzle::Block& block,
                                       u32* prepared) { from_words(split_block(block), prepared); },
                         .prepared_words = KECCAK_BLOCK_WORDS,
                         .is_linear = true,
                         .to_state_form = split_digest},
        .block_cost = 4,
        .hasher = puzzle::hasher_after<Reference>,
        .helper_source = helper_source,
        .tuning_space = tuning_space,
        .variants = {.cpu = cpu_variants, .gpu = gpu_variants}};
}

constexpr char sha3_name[] = "sha3-256";
constexpr auto keccak_spec = spec_of<reference::Keccak256, 0x01>("keccak256");
constexpr auto sha3_spec = spec_of<reference::OpenSslHash<sha3_name, 32>, 0x06>(sha3_name);

std::vector<KnownAnswer> keccak_answers() {
    return {known_answer(keccak_spec, "abc",
                         "4e03657aea45a94fc7d47ba826c8d667c0d1e6e33a64a036ec44f58fa12d6c45")};
}

std::vector<KnownAnswer> sha3_answers() {
    return {known_answer(sha3_spec, "abc",
                         "3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532")};
}

} // namespace

std::vector<Algorithm> algorithms() {
    return {puzzle::algorithm_for<keccak_spec>(keccak_answers),
            puzzle::algorithm_for<sha3_spec>(sha3_answers)};
}

} // namespace sluice::keccak
