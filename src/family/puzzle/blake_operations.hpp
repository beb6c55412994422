// Counts the operations of BLAKE2's and BLAKE3's rounds.
#pragma once

#include "family/puzzle/operation_count.hpp"
#include "kernel/blake_rounds.kernel.h"

namespace sluice::puzzle {
namespace {

/// Replaces the first eight words of `state`. `word_of(round, i)` gives the order of the block's
/// words, and `rotations` has the cost of each of the four in the function G.
inline void count_blake_operations(OperationCount& count, OperationCount::Values& state,
                                   const OperationCount::Values& block, int rounds,
                                   int (*word_of)(int, int),
                                   const std::array<Demand, 4>& rotations) {
    OperationCount::Values v(16);
    std::copy_n(state.begin(), 8, v.begin());
    for (int step = 0; step < 16 * rounds; ++step) {
        const auto in_row = [&](int row) -> OperationCount::Value& {
            return v[static_cast<std::size_t>(blake_position(step / 2 % 8, row))];
        };
        const auto& input = block[static_cast<std::size_t>(word_of(step / 16, step % 16))];
        const bool is_first_half = step % 2 == 0;
        in_row(0) = count.sum({in_row(0), in_row(1), input});
        in_row(3) =
            count.apply(rotations[is_first_half ? 0 : 2], {count.logic({in_row(3), in_row(0)})});
        in_row(2) = count.sum({in_row(2), in_row(3)});
        in_row(1) =
            count.apply(rotations[is_first_half ? 1 : 3], {count.logic({in_row(1), in_row(2)})});
    }
    for (std::size_t i = 0; i < 8; ++i) {
        state[i] = count.logic({v[i], v[8 + i]});
    }
}

} // namespace
} // namespace sluice::puzzle
