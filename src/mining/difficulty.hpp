// Difficulties on Bitcoin's scale, which the miner uses for every algorithm.
#pragma once

#include "sluice/types.hpp"
#include "util/text.hpp"

namespace sluice::mining {

/// Returns the number of hashes that it takes on average to find one that is at most `target`.
inline double hashes_to_reach(const Digest& target) {
    double value = 0;
    for (const u8 byte : target) {
        value = (256 * value) + byte;
    }
    return 0x1p256 / (value + 1);
}

/// Returns the difficulty of a target, or the highest difficulty that a hash meets.
inline double difficulty_of(const Digest& target) {
    return hashes_to_reach(target) * 0xffff / 0x1p48;
}

/// Formats a difficulty in a few digits, as in "0.00195", "512" or "16.38k".
inline std::string difficulty_text(double difficulty) {
    if (difficulty < 10'000) {
        return format("{:.4g}", difficulty);
    }
    std::string text = with_prefix(difficulty, "");
    std::erase(text, ' ');
    return text;
}

} // namespace sluice::mining
