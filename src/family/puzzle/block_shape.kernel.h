// What a hash's compression function is told about its block: see compression_search.kernel.h.
#pragma once

#include "kernel/dialect.kernel.h"

SLUICE_BEGIN_CODE

// Every field is a compile-time constant. The masks have a bit for each word of the block.
typedef struct {
    u32 varying;      // The words that may differ between the steps of an item.
    u32 zero;         // The words that are known to be zero.
    bool may_be_tail; // If this is false, the block holds a part of the nonce.
} BlockShape;

INLINE BlockShape any_block(bool may_be_tail) {
    const BlockShape shape = {0xffff, 0, may_be_tail};
    return shape;
}

SLUICE_END_CODE
