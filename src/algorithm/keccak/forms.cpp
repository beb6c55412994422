#include "algorithm/keccak/forms.hpp"

#include "kernel/host_words.hpp"
#include "kernel/keccak_split.kernel.h"
#include "util/bytes.hpp"

#include <cstring>

namespace sluice::keccak {
namespace {

using Block = std::array<u32, KECCAK_BLOCK_WORDS>;
using SlicedStep = std::array<u64, 32>;

/// Returns a dataset that holds `convert(block)` for each block of `blocks`.
template <class Converted>
Dataset converted(const Dataset& blocks, const char* form, Converted (*convert)(Block)) {
    const u64 count = blocks.bytes / sizeof(Block);
    const auto fill = [=](u64 /*offset*/, std::span<u8> out) {
        Bytes original(blocks.bytes);
        blocks.fill(0, original);
        for (u64 number = 0; number < count; ++number) {
            Block block{};
            std::memcpy(block.data(), &original[number * sizeof block], sizeof block);
            const Converted result = convert(block);
            std::memcpy(&out[number * sizeof result], result.data(), sizeof result);
        }
    };
    return {blocks.id + " " + form, count * sizeof(Converted), fill, nullptr};
}

template <std::size_t Count> void join_words(u32* split) {
    auto words = to_words<Count>(split);
    keccak_split(words.data(), Count, true);
    from_words(words, split);
}

Block joined_block(Block block) {
    join_words<KECCAK_BLOCK_WORDS>(block.data());
    return block;
}

SlicedStep sliced_step(Block block) {
    std::array<word, KECCAK_STATE_WORDS> state{};
    std::array<word, KECCAK_STATE_WORDS> moved{};
    keccak_add_block(state.data(), to_words<KECCAK_BLOCK_WORDS>(block.data()).data());
    keccak_split_linear(state.data(), moved.data());
    SlicedStep step{};
    for (std::size_t thread = 0; thread < step.size(); ++thread) {
        for (std::size_t i = 0; i < moved.size(); ++i) {
            step.at(thread) |= u64{(get_lane(moved.at(i), 0) >> thread) & 1U} << i;
        }
    }
    return step;
}

} // namespace

void join_lanes(Plan& plan, const puzzle::MessageLayout& layout) {
    PuzzleConstants constants = layout.constants;
    join_words<KECCAK_STATE_WORDS>(std::data(constants.midstate));
    join_words<8>(std::data(constants.early_want));
    join_words<8>(std::data(constants.early_mask));
    plan.constants = memory_of(constants);
    for (Dataset& dataset : plan.datasets) {
        dataset = converted(dataset, "joined", joined_block);
    }
}

void slice_steps(Plan& plan) {
    plan.datasets.back() = converted(plan.datasets.back(), "sliced", sliced_step);
}

} // namespace sluice::keccak
