// The macros with which several hashes specialise their kernels for a layout.
#pragma once

#include "family/puzzle/layout.hpp"
#include "kernel/source.hpp"

namespace sluice::puzzle {

/// Returns the macro IS_LONG, which says whether blocks may follow that of the inner digits.
inline Definition is_long(const MessageLayout& layout) {
    return {"IS_LONG", layout.is_general || layout.varying_blocks() > 1 ? 1U : 0U};
}

inline Definition has_tail(const MessageLayout& layout) {
    return {"HAS_TAIL", layout.constants.tail_blocks != 0 ? 1U : 0U};
}

/// Returns the macro EARLY_WORDS. A general kernel tests every word, and so suits any rule.
inline Definition early_words(const MessageLayout& layout) {
    return {"EARLY_WORDS", layout.is_general ? 0xffffU : layout.constants.early_words};
}

} // namespace sluice::puzzle
