#include "family/puzzle/job.hpp"

#include "util/bytes.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <utility>

namespace sluice::puzzle {
namespace {

/// A search of fewer indices ends before a kernel specialised for it would have compiled.
constexpr Count min_indices_to_specialise = Count{1} << 27U;

/// With this many bits tested early, too few digests get the whole test for it to cost anything.
constexpr int enough_early_bits = 24;

/// The part of a job that does not depend on its rule. Jobs for the same message share it.
struct PuzzleSetup {
    const HashSpec* spec;
    std::shared_ptr<const PuzzleMessage> message;
    PreparedMessage prepared_message;
    Hasher hasher;
    /// They are chosen for the search's first rule, so that a later rule needs no other kernel.
    u32 early_words;
};

/// Returns the fewest of a digest's words that reject nearly as many digests as the rule allows.
u32 choose_early_words(const Rule& rule, unsigned digest_bytes) {
    const LongDigest forced = rule.forced_bits();
    std::vector<int> bits(digest_bytes / 4);
    for (std::size_t i = 0; i < bits.size(); ++i) {
        bits[i] = std::popcount(load_be32(forced, 4 * i));
    }
    u32 words = 0;
    for (int tested = 0; tested < enough_early_bits;) {
        const auto best = std::ranges::max_element(bits);
        if (*best == 0) {
            break;
        }
        words |= 1U << static_cast<unsigned>(best - bits.begin());
        tested += std::exchange(*best, 0);
    }
    return std::max(words, 1U);
}

class PuzzleJob final : public DigestJob {
public:
    PuzzleJob(std::shared_ptr<const PuzzleSetup> setup, const Rule& rule)
        : DigestJob(rule), setup_(std::move(setup)) {}

    [[nodiscard]] Range domain() const override { return message().nonce.domain(); }

    [[nodiscard]] double cost() const override {
        const u64 blocks = setup_->prepared_message.blocks_from_nonce() + (spec().twice ? 1 : 0);
        return spec().block_cost * static_cast<double>(blocks);
    }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        TuningSpace space = spec().tuning_space(device);
        space.name = spec().name;
        space.variants = spec().variants.names(device);
        return space;
    }

    [[nodiscard]] Demand demand(const DeviceInfo& device, const Tuning& tuning) const override {
        const MessageLayout typical = layout_at(std::min(domain().last(), typical_index));
        return spec().variants.demand(typical, device, tuning);
    }

    [[nodiscard]] Plan plan(u64 index, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        MessageLayout layout = layout_at(index);
        const auto complete = [&] {
            Plan plan{layout.range, {}, layout.datasets, memory_of(layout.constants)};
            plan.kernel.span = layout.constants.span;
            return spec().variants.complete(std::move(plan), layout, device, tuning);
        };
        Plan specialised = complete();
        // All headers have the same layout, so their kernel is compiled only once anyway.
        if (device.backend == Backend::cpu || message().is_header) {
            return specialised;
        }
        layout.is_general = true;
        Plan general = complete();
        if (layout.range.count < min_indices_to_specialise ||
            general.kernel == specialised.kernel) {
            return general;
        }
        specialised.general_kernel = std::move(general.kernel);
        return specialised;
    }

    [[nodiscard]] Hit evaluate(u64 index) const override {
        const Bytes nonce = message().nonce.write(index);
        Hit hit{index,
                setup_->hasher(nonce, message().suffix),
                {{"nonce", message().nonce.show(index)}}};
        if (message().is_header) {
            std::ranges::reverse(hit.hash);
            hit.details["header"] = to_hex(message().prefix) + to_hex(nonce);
        }
        return hit;
    }

    [[nodiscard]] std::optional<std::string> caveat(Range /*range*/) const override {
        return message().nonce.caveat();
    }

    [[nodiscard]] DigestJobPtr with_rule(const Rule& rule) const override {
        return std::make_shared<PuzzleJob>(setup_, rule);
    }

private:
    [[nodiscard]] const HashSpec& spec() const { return *setup_->spec; }
    [[nodiscard]] const PuzzleMessage& message() const { return *setup_->message; }

    [[nodiscard]] MessageLayout layout_at(u64 index) const {
        MessageLayout layout = setup_->prepared_message.at(index, rule());
        layout.constants.twice = spec().twice ? 1 : 0;
        layout.constants.early_words = setup_->early_words;
        return layout;
    }

    std::shared_ptr<const PuzzleSetup> setup_;
};

} // namespace

DigestJobPtr make_job(const HashSpec& spec, PuzzleMessage message, const Rule& rule) {
    const auto shared = std::make_shared<const PuzzleMessage>(std::move(message));
    PuzzleSetup setup{&spec, shared, PreparedMessage(spec.construction, shared),
                      spec.hasher(shared->prefix),
                      shared->is_header ? 1U << 7U : choose_early_words(rule, spec.digest_bytes)};
    return std::make_shared<PuzzleJob>(std::make_shared<const PuzzleSetup>(std::move(setup)), rule);
}

JobPtr sample_job(const HashSpec& spec, const Workload& workload, u32 serial, unsigned hit_bits) {
    PuzzleMessage message{Bytes(workload.nonce_offset.value_or(0), 'a'),
                          NonceFormat(workload.nonce.value_or("be32")), memory_of(serial)};
    // The suffix has three bytes, so that a nonce in word 12 leaves room for SHA-256's padding.
    message.suffix.pop_back();
    return make_job(spec, std::move(message), Rule::zero_bits(hit_bits, spec.digest_bytes));
}

KnownAnswer known_answer(const HashSpec& spec, std::string_view text, const std::string& digest) {
    const std::size_t prefix = text.size() - 3;
    u64 index = 0;
    for (const char letter : text.substr(prefix)) {
        index = (17 * index) + static_cast<u64>(letter - 'a');
    }
    const PuzzleMessage message{
        to_bytes(text.substr(0, prefix)), NonceFormat("alphabet:abcdefghijklmnopq:3"), {}};
    return {make_job(spec, message, Rule::match(digest, spec.digest_bytes)), index, digest};
}

} // namespace sluice::puzzle
