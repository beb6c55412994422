#include "family/puzzle/block_format.hpp"

#include <algorithm>

namespace sluice::puzzle {

Block MessageText::unpadded_block(u64 number) const {
    const u64 start = number * format->bytes();
    Block block;
    const auto add_part = [&](std::span<const u8> part, u64 part_start) {
        const u64 end = std::min(start + format->bytes(), part_start + part.size());
        for (u64 at = std::max(start, part_start); at < end; ++at) {
            format->add_byte(block, at - start, part[at - part_start]);
        }
    };
    add_part(prefix, 0);
    add_part(suffix, prefix.size() + nonce_bytes);
    return block;
}

u64 count_unpadded_blocks(const MessageText& text) {
    return (text.size() + text.format->bytes() - 1) / text.format->bytes();
}

u64 count_length_padded_blocks(const MessageText& text) {
    const u64 bytes = text.format->bytes();
    return ((text.size() + (bytes / 8)) / bytes) + 1;
}

Block length_padded_block(const MessageText& text, u64 number) {
    const BlockFormat& format = *text.format;
    Block block = text.unpadded_block(number);
    if (number == text.size() / format.bytes()) {
        format.add_byte(block, text.size() % format.bytes(), 0x80);
    }
    if (number + 1 == count_length_padded_blocks(text)) {
        for (u64 i = 0; i < 8; ++i) {
            const u64 at = format.is_big_endian ? format.bytes() - 1 - i : format.bytes() - 8 + i;
            format.add_byte(block, at, static_cast<u8>((8 * text.size()) >> (8 * i)));
        }
    }
    return block;
}

} // namespace sluice::puzzle
