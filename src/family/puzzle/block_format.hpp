// How a hash divides a message into blocks, and pads it.
#pragma once

#include "family/puzzle/constants.kernel.h"

#include <array>
#include <span>

namespace sluice::puzzle {

/// The input of one call of a compression function, apart from its state.
struct Block {
    /// The block's bytes, four to a word. A hash with 64-bit words joins each pair.
    std::array<u32, PUZZLE_MAX_BLOCK_WORDS> words{};
    /// What else the function takes, such as BLAKE's counter and flags.
    std::array<u32, PUZZLE_PARAMETERS> parameters{};
};

struct BlockFormat;

/// A message with zeros in place of its nonce. It only points to the prefix and the suffix.
struct MessageText {
    const BlockFormat* format;
    std::span<const u8> prefix;
    u64 nonce_bytes;
    std::span<const u8> suffix;

    [[nodiscard]] u64 size() const { return prefix.size() + nonce_bytes + suffix.size(); }

    /// Returns a block of the text, with zeros past its end.
    [[nodiscard]] Block unpadded_block(u64 number) const;
};

struct BlockFormat {
    unsigned words = 16;
    bool is_big_endian = false;
    /// Returns the number of blocks that are compressed, one after another.
    u64 (*count)(const MessageText& text) = nullptr;
    /// Returns one of them. Those up to the nonce's last must follow the text, and those before the
    /// nonce's first must not depend on the text's length.
    Block (*block)(const MessageText& text, u64 number) = nullptr;

    [[nodiscard]] constexpr u64 bytes() const { return u64{4} * words; }

    /// Returns the position of a block's byte `at` within its word, in bits.
    [[nodiscard]] constexpr unsigned shift_of(u64 at) const {
        return static_cast<unsigned>(8 * (is_big_endian ? 3 - (at % 4) : at % 4));
    }

    void add_byte(Block& to, u64 at, u8 byte) const {
        to.words.at(at / 4) |= u32{byte} << shift_of(at);
    }
};

/// Returns the number of blocks that hold the text, for a hash that pads only with zeros.
u64 count_unpadded_blocks(const MessageText& text);

u64 count_length_padded_blocks(const MessageText& text);
Block length_padded_block(const MessageText& text, u64 number);

/// The format of MD5, SHA-1 and SHA-2: the byte 80 follows the text, and the last eighth of the
/// last block holds the text's length in bits.
constexpr BlockFormat length_padded(unsigned words, bool is_big_endian) {
    return {words, is_big_endian, count_length_padded_blocks, length_padded_block};
}

} // namespace sluice::puzzle
