// Lays a message out for a puzzle's kernel, and does the work that no nonce changes.
#pragma once

#include "core/plan.hpp"
#include "core/rule.hpp"
#include "family/puzzle/block_format.hpp"
#include "family/puzzle/nonce_format.hpp"

#include <memory>

namespace sluice::puzzle {

/// Describes how a hash absorbs its message, in the forms that its kernels use.
struct Construction {
    const char* name = nullptr;
    BlockFormat blocks;

    std::span<const u32> initial; ///< The initial state. Any further words are zero.
    void (*absorb)(u32* state, const Block& block) = nullptr;

    /// Does the work on a block that does not depend on the state, such as its message schedule.
    void (*prepare)(const Block& block, u32* prepared) = nullptr;
    unsigned prepared_words = 0;
    /// True if prepare(a ^ b) equals prepare(a) ^ prepare(b). The kernel then gets a second buffer,
    /// which holds each step's inner digits in prepared form.
    bool is_linear = false;

    /// Converts a digest's words to the form that they have in the kernel's state. It is null if
    /// they have the same form there as in a block.
    void (*to_state_form)(u32* digest) = nullptr;
};

/// A message, which is the prefix, then the nonce, and then the suffix.
struct PuzzleMessage {
    Bytes prefix;
    NonceFormat nonce;
    Bytes suffix;
    bool is_header = false; ///< A block header's digest is shown last byte first.
};

/// The layout of a message for all nonces of one length.
struct MessageLayout {
    Range range;
    PuzzleConstants constants{};
    unsigned inner_words = 1; ///< The inner digits lie in 1 or 2 words.
    /// A bit for each word of the inner digits' block that is padding, and zero.
    u64 zero_words = 0;
    std::vector<Dataset> datasets; ///< The tail blocks, and then the steps of a linear hash.
    /// Whether a GPU's kernel should read the layout from its constants, and so suit any message.
    bool is_general = false;

    /// Returns the number of blocks that are hashed anew for each nonce.
    [[nodiscard]] u32 varying_blocks() const {
        return 1 + constants.continues + constants.tail_blocks;
    }
};

class PreparedMessage {
public:
    /// Hashes the prefix's whole blocks. `construction` must outlive this object and its layouts.
    PreparedMessage(const Construction& construction, std::shared_ptr<const PuzzleMessage> message);

    /// Returns the layout for the nonces that are as long as that of `index`. The time taken does
    /// not depend on the lengths of the prefix and the suffix.
    [[nodiscard]] MessageLayout at(u64 index, const Rule& rule) const;

    /// Returns the number of blocks from the nonce's first on, for the longest nonce.
    [[nodiscard]] u64 blocks_from_nonce() const;

private:
    [[nodiscard]] MessageText text_with(unsigned digits) const;
    [[nodiscard]] u64 blocks_before_nonce() const;

    const Construction* construction_;
    std::shared_ptr<const PuzzleMessage> message_;
    std::array<u32, PUZZLE_MAX_STATE_WORDS> midstate_{};
    u64 serial_; // It makes the ids of this message's datasets unique.
};

} // namespace sluice::puzzle
