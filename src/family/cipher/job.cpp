#include "family/cipher/job.hpp"

#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::cipher {
namespace {

static_assert(KeySearch::max_text_bytes == CIPHER_MAX_TEXT);

constexpr std::size_t planted_bytes = 16;

struct KnownText {
    Bytes plaintext;
    Bytes ciphertext;
    u32 bits = 0; ///< The number of leading ciphertext bits that must match.
    u64 drop = 0;
};

KnownText read_text(const CipherSpec& spec, const KeySearch& search) {
    require_valid_text(spec.sizes(), search);
    if (search.drop > 0 && spec.block_bytes > 1) {
        throw InputError("drop",
                         format("is for a stream cipher, and {} is a block cipher", spec.name));
    }
    require_between("drop", search.drop, 0, KeySearch::max_drop);
    return {search.plaintext, search.ciphertext, static_cast<u32>(8 * search.ciphertext.size()),
            search.drop};
}

void write_key(CipherConstants& constants, const KeyPattern& pattern, unsigned inner_bits) {
    constants.key_bytes = static_cast<u32>(pattern.known.size());
    std::ranges::copy(pattern.known, std::begin(constants.key));
    std::ranges::copy(pattern.unknown, std::begin(constants.mask));
    int shift = 0;
    for (u32 at = constants.key_bytes; at-- > 0;) {
        if (pattern.unknown[at] != 0) {
            constants.inner_byte = shift == 0 ? at : constants.inner_byte;
            constants.shift[at] = static_cast<u8>(shift);
            shift += std::popcount(pattern.unknown[at]);
        }
    }
    u32 outer_mask = pattern.unknown[constants.inner_byte];
    for (constants.span = 1; outer_mask != 0 && constants.span < 1U << inner_bits;
         constants.span *= 2) {
        outer_mask &= outer_mask - 1;
    }
    constants.inner_mask = pattern.unknown[constants.inner_byte] ^ outer_mask;
}

class KeyJob final : public Job {
public:
    KeyJob(const CipherSpec& spec, KeyPattern pattern, KnownText text,
           std::optional<u64> planted = std::nullopt)
        : spec_(&spec), pattern_(std::move(pattern)), text_(std::move(text)), planted_(planted) {}

    [[nodiscard]] Range domain() const override { return pattern_.domain(); }
    [[nodiscard]] double hit_chance() const override { return chance_of_fit(text_.bits); }
    [[nodiscard]] double cost() const override {
        return spec_->cost * (1 + (static_cast<double>(text_.drop) / 256));
    }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        TuningSpace space = spec_->tuning_space(device);
        space.name = spec_->name;
        space.variants = spec_->variants.names(device);
        return space;
    }

    [[nodiscard]] Demand demand(const DeviceInfo& device, const Tuning& tuning) const override {
        return spec_->variants.demand(constants(), device, tuning);
    }

    [[nodiscard]] Plan plan(u64 /*index*/, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        const CipherConstants values = constants();
        Plan plan{domain(), {}, {}, memory_of(values)};
        plan.kernel.span = values.span;
        return spec_->variants.complete(std::move(plan), values, device, tuning);
    }

    [[nodiscard]] std::optional<Hit> check(u64 index) const override {
        const Bytes key = pattern_.key(index);
        const Bytes output = spec_->encipher(key, text_.plaintext, text_.drop);
        for (u32 bit = 0; bit < text_.bits; ++bit) {
            if (((output[bit / 8] ^ text_.ciphertext[bit / 8]) & (0x80U >> (bit % 8))) != 0) {
                return std::nullopt;
            }
        }
        return planted_.value_or(index) == index
                   ? std::optional(Hit{index, {}, {{"key", to_hex(key)}}})
                   : std::nullopt;
    }

    [[nodiscard]] JobPtr planted(u64 index) const override {
        KnownText text{text_.plaintext, {}, 8 * planted_bytes, text_.drop};
        text.plaintext.resize(planted_bytes);
        text.ciphertext = spec_->encipher(pattern_.key(index), text.plaintext, text.drop);
        return std::make_shared<KeyJob>(*spec_, pattern_, std::move(text), index);
    }

    [[nodiscard]] std::optional<std::string> caveat(Range range) const override {
        return false_key_warning(range, hit_chance());
    }

private:
    [[nodiscard]] CipherConstants constants() const {
        CipherConstants constants{};
        constants.planted = planted_.value_or(0);
        constants.is_planted = planted_ ? 1 : 0;
        constants.drop = static_cast<u32>(text_.drop);
        constants.known_bits = text_.bits;
        write_key(constants, pattern_, spec_->inner_bits);
        Bytes expected = text_.ciphertext;
        for (std::size_t i = 0; spec_->block_bytes == 1 && i < expected.size(); ++i) {
            expected[i] ^= text_.plaintext[i];
        }
        std::memcpy(std::data(constants.plaintext), text_.plaintext.data(), text_.plaintext.size());
        std::memcpy(std::data(constants.ciphertext), expected.data(), expected.size());
        return constants;
    }

    const CipherSpec* spec_;
    KeyPattern pattern_;
    KnownText text_;
    std::optional<u64> planted_;
};

} // namespace

JobPtr make_job(const CipherSpec& spec, const KeySearch& search) {
    KeyPattern pattern = read_key(spec.sizes(), search);
    return std::make_shared<KeyJob>(spec, std::move(pattern), read_text(spec, search));
}

JobPtr sample_job(const CipherSpec& spec, u32 serial, unsigned hit_bits) {
    // Any ciphertext serves except zeros, because RC4's second byte is biased towards zero.
    KnownText text{memory_of(serial), Bytes(32, 0xa7), hit_bits, 0};
    static_cast<void>(Rule::zero_bits(hit_bits)); // This throws if hit_bits is too large.
    text.plaintext.resize(text.ciphertext.size());
    KeySearch search;
    search.key = spec.sample_key;
    return std::make_shared<KeyJob>(spec, read_key(spec.sizes(), search), std::move(text));
}

KnownAnswer known_answer(const CipherSpec& spec, const std::string& key, std::string_view plaintext,
                         std::string_view ciphertext, u64 drop) {
    const std::size_t known = key.size() - 6;
    const KeySearch search{spec.name,
                           key.substr(0, known) + "??????",
                           {},
                           parse_hex("plaintext", plaintext),
                           parse_hex("ciphertext", ciphertext),
                           drop};
    return {make_job(spec, search), std::stoull(key.substr(known), nullptr, 16), key};
}

} // namespace sluice::cipher
