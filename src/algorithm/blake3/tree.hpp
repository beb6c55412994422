// BLAKE3's BlockFormat. The blocks are those of the text up to the end of the nonce's last chunk,
// and then the parents on the way from the nonce to the root.
#pragma once

#include "family/puzzle/block_format.hpp"

namespace sluice::blake3 {

u64 count_blocks_to_root(const puzzle::MessageText& text);

/// A parent takes as long as hashing its other child, which may be most of the text.
puzzle::Block block_to_root(const puzzle::MessageText& text, u64 number);

} // namespace sluice::blake3
