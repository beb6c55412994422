// The host's side of a hash that uses compression_search.kernel.h. The hash's own kernel file must
// be included first. The hash describes itself in a struct, as algorithm/md5/algorithm.cpp shows.
#pragma once

#include "family/puzzle/compression_cpu.hpp"
#include "family/puzzle/definitions.hpp"
#include "family/puzzle/helper_source.hpp"
#include "family/puzzle/job.hpp"
#include "family/puzzle/operation_count.hpp"

namespace sluice::puzzle {
namespace {

using Values = OperationCount::Values;
template <class Hash> using ReferenceOf = Hash::Reference;

/// Returns a state of 64-bit words as the parts that Construction::initial takes.
[[maybe_unused]] constexpr std::array<u32, 16> parts_of(std::span<const u64, 8> words) {
    std::array<u32, 16> parts{};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts.at(i) = static_cast<u32>(words[i / 2] >> (32 * ((i + HASH_IS_BIG_ENDIAN) % 2)));
    }
    return parts;
}

inline void absorb_block(u32* state, const Block& block) {
    HashWord words[HASH_STATE_WORDS];
    HashWord input[HASH_BLOCK_WORDS];
    for (int i = 0; i < HASH_STATE_WORDS; ++i) {
        words[i] = splat_hash_word(JOINED_PARTS(state, i));
    }
    for (int i = 0; i < HASH_BLOCK_WORDS; ++i) {
        input[i] = splat_hash_word(JOINED_PARTS(block.words, i));
    }
    const auto [x, y, z, w] = block.parameters;
    hash_compress(words, input, make_quad(x, y, z, w), any_block(true), plain_adder());
    for (int i = 0; i < HASH_STATE_WORDS * HASH_PARTS; ++i) {
        state[i] = part_of(words, i, 0);
    }
}

inline void write_tail_block(const Block& block, u32* prepared) {
    std::ranges::copy(block.parameters,
                      std::copy_n(block.words.begin(), HASH_BLOCK_PARTS, prepared));
}

/// Counts the inner digits' block, or else one that follows it. The `last` block needs to give only
/// the early words.
template <class Hash>
Demand demand_of_block(const MessageLayout& layout, std::optional<Pipes> pipes, bool is_inner,
                       bool is_last) {
    OperationCount count(HASH_WORD_BITS, pipes);
    Values state(HASH_STATE_WORDS);
    Values block(HASH_BLOCK_WORDS, {{}, is_inner});
    for (unsigned part = 0; is_inner && part < HASH_BLOCK_PARTS; ++part) {
        OperationCount::Value& value = block[part / HASH_PARTS];
        if (part - (layout.constants.inner_word % HASH_BLOCK_PARTS) < layout.inner_words) {
            value = count.varying();
        }
        value.is_zero &= ((layout.zero_words >> part) & 1U) != 0;
    }
    if (!is_inner) {
        std::ranges::generate(state, [&] { return count.varying(); });
    }
    Hash::count_operations(count, state, block);
    Values early;
    for (unsigned part = 0; part < HASH_DIGEST_PARTS; ++part) {
        if (has_bit(layout.constants.early_words, static_cast<int>(part))) {
            early.push_back(state[part / HASH_PARTS]);
        }
    }
    return count.needed_for(is_last ? early : state);
}

template <class Hash> Demand demand_on(std::optional<Pipes> pipes, const MessageLayout& layout) {
    const u32 blocks = layout.varying_blocks();
    Demand demand = demand_of_block<Hash>(layout, pipes, true, blocks == 1);
    if (blocks > 1) {
        add_operations(demand, demand_of_block<Hash>(layout, pipes, false, false), blocks - 2);
        add_operations(demand, demand_of_block<Hash>(layout, pipes, false, true));
    }
    return demand;
}

template <class Hash> Variants<MessageLayout> compression_cpu_variants(const DeviceInfo& device) {
    return vector_variants(
        device, +[](const MessageLayout& layout) { return demand_on<Hash>(std::nullopt, layout); },
        []<InstructionSet Set>(Plan& plan, const MessageLayout& /*layout*/) {
            plan.kernel.cpu = compression_kernel<Hash, Set>();
        });
}

template <class Hash>
std::string compression_source(const MessageLayout& layout, Definition spare_pipes) {
    constexpr std::string_view entry = "family/puzzle/compression_gpu.kernel.h";
    const PuzzleConstants& constants = layout.constants;
    return specialise(Hash::rounds_file) +
           (layout.is_general ? specialise(entry, {{"IS_GENERAL", 1}, spare_pipes})
                              : specialise(entry, {{"INNER_PART", constants.inner_word},
                                                   {"INNER_PARTS", layout.inner_words},
                                                   {"ZERO_PARTS", layout.zero_words},
                                                   {"CONTINUES", constants.continues},
                                                   has_tail(layout),
                                                   early_words(layout),
                                                   spare_pipes}));
}

template <class Hash, Pipes Used> Variant<MessageLayout> compression_variant() {
    return pipe_variant(
        Used, +[](const MessageLayout& layout) { return demand_on<Hash>(Used, layout); },
        compression_source<Hash>);
}

template <class Hash> Variants<MessageLayout> compression_gpu_variants(const DeviceInfo& device) {
    Variants<MessageLayout> variants;
    if (Hash::pipes == Pipes::fp64 ? has_fast_fp64(device) : has_multiply_pipe(device)) {
        variants.push_back(compression_variant<Hash, Hash::pipes>());
    }
    variants.push_back(compression_variant<Hash, Pipes::alu>());
    return variants;
}

template <class Hash>
constexpr HashSpec compression_spec{
    .name = Hash::name,
    .construction = {.name = Hash::name,
                     .blocks = Hash::blocks,
                     .initial = Hash::initial,
                     .absorb = absorb_block,
                     .prepare = write_tail_block,
                     .prepared_words = HASH_TAIL_PARTS},
    .digest_bytes = HASH_DIGEST_BYTES,
    .block_cost = Hash::block_cost,
    .hasher = hasher_after<ReferenceOf<Hash>>,
    .helper_source = Hash::helper_source,
    .tuning_space = Hash::tuning_space,
    .variants = {.cpu = compression_cpu_variants<Hash>, .gpu = compression_gpu_variants<Hash>}};

template <class Hash> Algorithm compression_algorithm() {
    return algorithm_for<compression_spec<Hash>>([] {
        return std::vector{known_answer(compression_spec<Hash>, "abc", Hash::digest_of_abc)};
    });
}

} // namespace
} // namespace sluice::puzzle
