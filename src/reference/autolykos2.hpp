// Autolykos2, the proof of work of Ergo. It computes the table's elements as they are needed. Every
// number in it is big-endian.
#pragma once

#include "platform/ints.hpp"
#include "sluice/types.hpp"

namespace sluice::reference {

/// Returns the number of elements in the table of a block.
u32 autolykos2_table_size(u32 height);

/// Returns an element, which has 31 bytes, after one byte of zero.
Digest autolykos2_element(u32 index, u32 height);

Digest autolykos2(const Digest& message, u32 height, u32 table_size, u64 nonce);

} // namespace sluice::reference
