#include "algorithm/blake3/tree.hpp"

#include "algorithm/blake3/rounds.kernel.h"
#include "family/puzzle/compression.hpp"

#include <bit>

namespace sluice::blake3 {
namespace {

using puzzle::Block;
using puzzle::MessageText;

constexpr u64 block_bytes = 64;
constexpr u64 chunk_blocks = 16;
constexpr u64 chunk_bytes = chunk_blocks * block_bytes;

/// The chunks from `first` until `end`.
struct Chunks {
    u64 first;
    u64 end;

    [[nodiscard]] u64 count() const { return end - first; }
    /// A left child has the largest power of two of the chunks that leaves some for the right.
    [[nodiscard]] Chunks left() const { return {first, first + std::bit_floor(count() - 1)}; }
    [[nodiscard]] Chunks right() const { return {left().end, end}; }
};

struct Parent {
    u32 moves;
    Chunks fixed_child; ///< It has no chunks if the nonce changes both children.
};

Chunks chunks_between(u64 first_byte, u64 end_byte) {
    return {first_byte / chunk_bytes, (end_byte + chunk_bytes - 1) / chunk_bytes};
}

Chunks chunks_of_nonce(const MessageText& text) {
    return chunks_between(text.prefix.size(), text.prefix.size() + text.nonce_bytes);
}

u64 blocks_until(const MessageText& text, u64 chunk) {
    return std::min(chunk * chunk_blocks, count_unpadded_blocks(text));
}

Block text_block(const MessageText& text, u64 number) {
    const u64 chunk = number / chunk_blocks;
    u32 flags = number % chunk_blocks == 0 ? u32{BLAKE3_CHUNK_START} : 0;
    if (number + 1 == blocks_until(text, chunk + 1)) {
        flags |= BLAKE3_CHUNK_END | (text.size() <= chunk_bytes ? u32{BLAKE3_ROOT} : 0);
    }
    Block block = text.unpadded_block(number);
    const u64 length = std::min(block_bytes, text.size() - (number * block_bytes));
    block.parameters = {static_cast<u32>(chunk), static_cast<u32>(length), flags};
    return block;
}

/// Writes the eight words of a subtree's chaining value.
// NOLINTNEXTLINE(misc-no-recursion): the tree is at most a dozen levels deep.
void write_chaining_value(const MessageText& text, Chunks subtree, u32* value) {
    std::array<u32, HASH_STATE_WORDS> state{};
    if (subtree.count() == 1) {
        for (u64 number = subtree.first * chunk_blocks; number < blocks_until(text, subtree.end);
             ++number) {
            puzzle::absorb_block(state.data(), text_block(text, number));
        }
    } else {
        Block parent{{}, {0, block_bytes, BLAKE3_PARENT}};
        write_chaining_value(text, subtree.left(), parent.words.data());
        write_chaining_value(text, subtree.right(), &parent.words[8]);
        puzzle::absorb_block(state.data(), parent);
    }
    std::copy_n(state.begin(), 8, value);
}

/// Appends the parents within `subtree` that depend on the one or two chunks `varying`, lowest
/// first. Of two chunks, the first has been set aside by the time that the second ends.
// NOLINTNEXTLINE(misc-no-recursion): as above.
void append_parents(Chunks subtree, Chunks varying, std::vector<Parent>& parents) {
    if (subtree.count() == 1) {
        return;
    }
    const u64 middle = subtree.left().end;
    if (varying.end <= middle) {
        append_parents(subtree.left(), varying, parents);
        parents.push_back({BLAKE3_CURRENT_IS_LEFT, subtree.right()});
    } else if (varying.first >= middle) {
        append_parents(subtree.right(), varying, parents);
        parents.push_back({BLAKE3_CURRENT_IS_RIGHT, subtree.left()});
    } else {
        append_parents(subtree.right(), {middle, varying.end}, parents);
        const std::size_t first_on_left = parents.size();
        append_parents(subtree.left(), {varying.first, middle}, parents);
        parents.push_back({BLAKE3_CURRENT_IS_LEFT | BLAKE3_ASIDE_IS_RIGHT, {}});
        parents[first_on_left].moves |= BLAKE3_EXCHANGE_FIRST;
    }
}

std::vector<Parent> parents_of_nonce(const MessageText& text) {
    std::vector<Parent> parents;
    append_parents(chunks_between(0, text.size()), chunks_of_nonce(text), parents);
    return parents;
}

} // namespace

u64 count_blocks_to_root(const MessageText& text) {
    return blocks_until(text, chunks_of_nonce(text).end) + parents_of_nonce(text).size();
}

Block block_to_root(const MessageText& text, u64 number) {
    const u64 text_blocks = blocks_until(text, chunks_of_nonce(text).end);
    if (number < text_blocks) {
        return text_block(text, number);
    }
    const std::vector<Parent> parents = parents_of_nonce(text);
    const auto [moves, fixed_child] = parents.at(number - text_blocks);
    const bool is_root = number + 1 == text_blocks + parents.size();
    Block block{{}, {0, block_bytes, BLAKE3_PARENT | (is_root ? u32{BLAKE3_ROOT} : 0), moves}};
    if (fixed_child.count() > 0) {
        write_chaining_value(text, fixed_child,
                             &block.words[(moves & BLAKE3_CURRENT_IS_LEFT) != 0 ? 8 : 0]);
    }
    return block;
}

} // namespace sluice::blake3
