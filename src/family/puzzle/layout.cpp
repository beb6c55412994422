#include "family/puzzle/layout.hpp"

#include "util/bytes.hpp"
#include "util/fingerprint.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <atomic>

namespace sluice::puzzle {
namespace {

/// This limit bounds the time of one item, and so of the shortest batch, when the suffix is long.
constexpr u64 max_blocks_per_item = 1024;

/// Splits the nonce into inner and outer digits, and returns the number of words that the inner
/// ones lie in. The inner digits are as many of the lowest digits as fit the table and lie in one
/// block.
unsigned place_digits(PuzzleConstants& constants, const BlockFormat& format,
                      const NonceFormat& nonce, unsigned offset, unsigned digits, u32 blocks) {
    const auto position = [&](unsigned digit) {
        return nonce.lowest_digit_first() ? offset + digit : offset + digits - 1 - digit;
    };
    const Bytes& alphabet = nonce.alphabet();
    const auto base = static_cast<u32>(alphabet.size());
    const u64 max_span = std::min<u64>(PUZZLE_MAX_SPAN, max_blocks_per_item / blocks);

    unsigned inner = 0;
    unsigned first_word = position(0) / 4;
    unsigned last_word = first_word;
    constants.span = 1;
    for (; inner < digits && u64{constants.span} * base <= max_span; ++inner) {
        const unsigned first = std::min(first_word, position(inner) / 4);
        const unsigned last = std::max(last_word, position(inner) / 4);
        if (last - first > 1 || first / format.words != last / format.words) {
            break;
        }
        first_word = first;
        last_word = last;
        constants.span *= base;
    }
    for (u32 step = 0; step < constants.span; ++step) {
        for (u32 digit = 0, rest = step; digit < inner; ++digit, rest /= base) {
            constants.inner[step][(position(digit) / 4) - first_word] |=
                u32{alphabet[rest % base]} << format.shift_of(position(digit));
        }
    }
    constants.inner_word = first_word;
    constants.base = base;
    constants.outer_digits = digits - inner;
    constants.outer_position = position(inner);
    constants.outer_step = position(1) - position(0);
    std::ranges::copy(alphabet, std::begin(constants.alphabet));
    return last_word - first_word + 1;
}

/// Returns a dataset of `count` prepared blocks. A dataset cannot be empty, so it has room for one
/// block even if `count` is 0.
Dataset prepared_blocks(const Construction& construction, const std::string& id, u64 count,
                        std::function<Block(u64)> block) {
    const u64 size = construction.prepared_words * sizeof(u32);
    const auto fill = [=, block = std::move(block)](u64 /*offset*/, std::span<u8> out) {
        std::vector<u32> words(construction.prepared_words);
        for (u64 number = 0; number < count; ++number) {
            construction.prepare(block(number), words.data());
            std::memcpy(&out[number * size], words.data(), size);
        }
    };
    return {format("{} {}", construction.name, count == 0 ? "nothing" : id),
            std::max<u64>(count, 1) * size, fill, nullptr};
}

Dataset steps_of(const Construction& construction, const PuzzleConstants& constants) {
    const u32 word = constants.inner_word % construction.blocks.words;
    const std::string id = format("steps {} {} {:x}", word, constants.span,
                                  fingerprint({reinterpret_cast<const char*>(constants.inner),
                                               constants.span * sizeof constants.inner[0]}));
    return prepared_blocks(construction, id, constants.span, [=](u64 step) {
        Block block;
        std::copy_n(std::begin(constants.inner[step]),
                    std::min(2U, construction.blocks.words - word), block.words.begin() + word);
        return block;
    });
}

/// Writes a digest in the form that it has in the kernel's final state.
void write_in_state_form(const Construction& construction, bool is_header, LongDigest digest,
                         std::span<u32, RULE_WORDS> words) {
    if (is_header) {
        std::reverse(digest.begin(), digest.begin() + sizeof(Digest));
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = (construction.blocks.is_big_endian ? load_be32 : load_le32)(digest, 4 * i);
    }
    if (construction.to_state_form != nullptr) {
        construction.to_state_form(words.data());
    }
}

/// Words of the text are left out, so that a kernel does not depend on what the text is.
u64 zero_words_in(const MessageText& text, u64 number) {
    const BlockFormat& format = *text.format;
    const Block block = format.block(text, number);
    u64 zero_words = 0;
    for (unsigned i = 0; i < format.words; ++i) {
        const bool is_padding = (number * format.bytes()) + (u64{4} * i) >= text.size();
        zero_words |= u64{is_padding && block.words.at(i) == 0 ? 1U : 0U} << i;
    }
    return zero_words;
}

u64 next_serial() {
    static std::atomic<u64> serial;
    return serial++;
}

} // namespace

PreparedMessage::PreparedMessage(const Construction& construction,
                                 std::shared_ptr<const PuzzleMessage> message)
    : construction_(&construction), message_(std::move(message)), serial_(next_serial()) {
    std::ranges::copy(construction.initial, midstate_.begin());
    for (u64 number = 0; number < blocks_before_nonce(); ++number) {
        construction.absorb(midstate_.data(), construction.blocks.block(text_with(1), number));
    }
}

MessageLayout PreparedMessage::at(u64 index, const Rule& rule) const {
    const Construction& construction = *construction_;
    const BlockFormat& blocks = construction.blocks;
    const NonceFormat::Width width = message_->nonce.width_at(index);
    const MessageText text = text_with(width.digits);
    const u64 first_block = blocks_before_nonce();
    const auto offset = static_cast<unsigned>(text.prefix.size() % blocks.bytes());
    const auto count = static_cast<u32>(blocks.count(text) - first_block);
    const u32 nonce_blocks = offset + width.digits > blocks.bytes() ? 2 : 1;

    MessageLayout layout;
    layout.range = width.range;
    PuzzleConstants& constants = layout.constants;
    std::ranges::copy(midstate_, std::begin(constants.midstate));
    for (std::size_t i = 0; i < nonce_blocks; ++i) {
        const Block block = blocks.block(text, first_block + i);
        std::copy_n(block.words.begin(), blocks.words, &constants.message[i * blocks.words]);
        std::ranges::copy(block.parameters, std::begin(constants.parameters[i]));
    }
    constants.rule = rule.for_kernels();
    write_in_state_form(construction, message_->is_header, rule.want, constants.early_want);
    write_in_state_form(construction, message_->is_header, rule.forced_bits(),
                        constants.early_mask);
    layout.inner_words =
        place_digits(constants, blocks, message_->nonce, offset, width.digits, count);
    layout.zero_words = zero_words_in(text, first_block + (constants.inner_word / blocks.words));
    constants.continues = nonce_blocks == 2 && constants.inner_word < blocks.words ? 1 : 0;
    constants.tail_blocks = count - nonce_blocks;
    constants.reversed = message_->is_header ? 1 : 0;

    // The lambda keeps the message alive, because `text` only points to it.
    const auto tail_block = [=, message = message_](u64 number) {
        return text.format->block(text, first_block + nonce_blocks + number);
    };
    layout.datasets = {prepared_blocks(construction, format("tail {} {}", serial_, width.digits),
                                       constants.tail_blocks, tail_block)};
    if (construction.is_linear) {
        layout.datasets.push_back(steps_of(construction, constants));
    }
    return layout;
}

u64 PreparedMessage::blocks_from_nonce() const {
    const NonceFormat& nonce = message_->nonce;
    const MessageText text = text_with(nonce.width_at(nonce.domain().last()).digits);
    return construction_->blocks.count(text) - blocks_before_nonce();
}

MessageText PreparedMessage::text_with(unsigned digits) const {
    return {&construction_->blocks, message_->prefix, digits, message_->suffix};
}

u64 PreparedMessage::blocks_before_nonce() const {
    return message_->prefix.size() / construction_->blocks.bytes();
}

} // namespace sluice::puzzle
