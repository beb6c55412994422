#include "algorithm/sha256/layout.hpp"

#include "core/bytes.hpp"
#include "core/text.hpp"
#include "kernel/prelude_cpu.hpp"

#include <algorithm>
#include <atomic>

namespace sluice::sha256 {
namespace {

#include "kernel/sha256_rounds.h"

constexpr unsigned block_bytes = 64;
/// Bounds the time of one item, and so of the shortest batch, when the suffix is long.
constexpr u64 max_blocks_per_item = 1024;

/// The padded message from the nonce's block on, with zeros for a nonce of some length.
class Padded {
public:
    Padded(const Message& message, unsigned digits)
        : message_(&message), skipped_(message.prefix.size() / block_bytes * block_bytes),
          suffix_at_(message.prefix.size() + digits), length_(suffix_at_ + message.suffix.size()),
          end_(((length_ + 8) / block_bytes * block_bytes) + block_bytes) {}

    [[nodiscard]] u32 blocks() const { return static_cast<u32>((end_ - skipped_) / block_bytes); }

    [[nodiscard]] u32 word_at(u64 number) const {
        u32 value = 0;
        for (u64 i = 0; i < 4; ++i) {
            value = (value << 8U) | byte_at(skipped_ + (4 * number) + i);
        }
        return value;
    }

private:
    [[nodiscard]] u8 byte_at(u64 at) const {
        if (at < suffix_at_) {
            return at < message_->prefix.size() ? message_->prefix[at] : 0;
        }
        if (at <= length_) {
            return at < length_ ? message_->suffix[at - suffix_at_] : 0x80;
        }
        const bool in_length_field = at >= end_ - 8 && at < end_;
        return static_cast<u8>(in_length_field ? (length_ * 8) >> (8 * (end_ - 1 - at)) : 0);
    }

    const Message* message_;
    u64 skipped_;
    u64 suffix_at_;
    u64 length_;
    u64 end_;
};

/// Writes, for each block from `first_block` on, its 64 sums of schedule word and round constant.
void write_schedules(const Padded& padded, u32 first_block, std::span<u8> out) {
    for (u64 block = first_block; block < padded.blocks(); ++block) {
        std::array<word, 16> w{};
        std::array<u32, 64> sums{};
        for (unsigned t = 0; t < sums.size(); ++t) {
            if (t < 16) {
                w[t] = splat(padded.word_at((16 * block) + t));
            } else {
                sha256_expand(w.data(), static_cast<int>(t), 0, plain_adder());
            }
            sums[t] = get_lane(w[t % 16], 0) + sha256_k[t];
        }
        std::memcpy(&out[(block - first_block) * sizeof sums], sums.data(), sizeof sums);
    }
}

/// Splits the nonce into inner and outer digits, and returns the words that the inner ones touch.
/// The inner digits are as many of the lowest as fit the table and lie in one block.
unsigned place_digits(Sha256Constants& constants, const NonceFormat& nonce, unsigned offset,
                      unsigned digits, u32 blocks) {
    const auto position = [&](unsigned digit) {
        return nonce.lowest_digit_first() ? offset + digit : offset + digits - 1 - digit;
    };
    const Bytes& alphabet = nonce.alphabet();
    const auto base = static_cast<u32>(alphabet.size());
    const u64 max_span = std::min<u64>(SHA256_MAX_SPAN, max_blocks_per_item / blocks);

    unsigned inner = 0;
    unsigned first_word = position(0) / 4;
    unsigned last_word = first_word;
    constants.span = 1;
    for (; inner < digits && u64{constants.span} * base <= max_span; ++inner) {
        const unsigned first = std::min(first_word, position(inner) / 4);
        const unsigned last = std::max(last_word, position(inner) / 4);
        if (last - first > 1 || first / 16 != last / 16) {
            break;
        }
        first_word = first;
        last_word = last;
        constants.span *= base;
    }
    for (u32 step = 0; step < constants.span; ++step) {
        for (u32 digit = 0, rest = step; digit < inner; ++digit, rest /= base) {
            constants.inner[step][(position(digit) / 4) - first_word] |=
                u32{alphabet[rest % base]} << (24 - (8 * (position(digit) % 4)));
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

void write_rule(Sha256Constants& constants, const Rule& rule, bool reversed) {
    constants.rule = rule.for_kernels();
    const auto load_lead = reversed ? load_le32 : load_be32;
    constants.lead_want = load_lead(rule.want, 0);
    constants.lead_mask = load_lead(rule.forced_bits(), 0);
}

u64 next_serial() {
    static std::atomic<u64> serial;
    return serial++;
}

} // namespace

Layouts::Layouts(std::shared_ptr<const Message> message)
    : message_(std::move(message)), serial_(next_serial()) {
    std::array<word, 8> state{};
    std::ranges::transform(sha256_initial, state.begin(), [](u32 value) { return splat(value); });
    const Bytes& prefix = message_->prefix;
    for (std::size_t at = 0; at + block_bytes <= prefix.size(); at += block_bytes) {
        std::array<word, 16> w{};
        for (std::size_t i = 0; i < w.size(); ++i) {
            w[i] = splat(load_be32(prefix, at + (4 * i)));
        }
        sha256_compress_compact(state.data(), w.data());
    }
    std::ranges::transform(state, midstate_.begin(), [](word value) { return get_lane(value, 0); });
}

Layout Layouts::at(u64 index, const Rule& rule) const {
    const NonceFormat::Width width = message_->nonce.width_at(index);
    const auto offset = static_cast<unsigned>(message_->prefix.size() % block_bytes);
    const Padded padded(*message_, width.digits);

    Layout layout;
    layout.range = width.range;
    Sha256Constants& constants = layout.constants;
    std::ranges::copy(midstate_, std::begin(constants.midstate));
    for (std::size_t i = 0; i < std::size(constants.message); ++i) {
        constants.message[i] = padded.word_at(i);
    }
    write_rule(constants, rule, message_->is_header);
    layout.inner_words =
        place_digits(constants, message_->nonce, offset, width.digits, padded.blocks());
    constants.nonce_blocks = offset + width.digits > block_bytes ? 2 : 1;
    constants.tail_blocks = padded.blocks() - constants.nonce_blocks;
    constants.twice = message_->twice ? 1 : 0;
    constants.reversed = message_->is_header ? 1 : 0;
    constants.one = 1;

    layout.tail.id = constants.tail_blocks == 0
                         ? "sha256 no tail"
                         : format("sha256 tail {} {}", serial_, width.digits);
    layout.tail.bytes = std::max(u64{constants.tail_blocks}, u64{1}) * 64 * sizeof(u32);
    layout.tail.fill = [message = message_, digits = width.digits,
                        first_block = constants.nonce_blocks](u64 /*offset*/, std::span<u8> out) {
        write_schedules(Padded(*message, digits), first_block, out);
    };
    return layout;
}

} // namespace sluice::sha256
