// The job that every hash puzzle uses.
#pragma once

#include "core/algorithm.hpp"
#include "core/variant.hpp"
#include "family/puzzle/layout.hpp"

namespace sluice::puzzle {

/// Returns the reference's digest of a message, given the parts that follow its prefix.
using Hasher = std::function<Bytes(std::span<const u8> nonce, std::span<const u8> suffix)>;

/// Hashes `prefix` once, and returns a Hasher that continues from there. A copy of a `Hash` must
/// continue from the same point as the original.
template <class Hash> Hasher hasher_after(std::span<const u8> prefix) {
    return [start = Hash().update(prefix)](std::span<const u8> nonce, std::span<const u8> suffix) {
        const auto digest = Hash(start).update(nonce).update(suffix).digest();
        return Bytes(digest.begin(), digest.end());
    };
}

/// Everything that is particular to one hash.
struct HashSpec {
    const char* name = nullptr;
    Construction construction;
    unsigned digest_bytes = 32;
    bool twice = false;
    double block_cost = 1; ///< See Job::cost.

    Hasher (*hasher)(std::span<const u8> prefix) = nullptr;
    std::vector<std::string> (*helper_source)() = nullptr; ///< See Algorithm::helper_source.
    /// Returns the revision and the launch settings. The job adds the name and the variants.
    TuningSpace (*tuning_space)(const DeviceInfo& device) = nullptr;
    /// A kernel may depend on early_words, but not on the rest of the rule.
    VariantTable<MessageLayout> variants;
};

/// `spec` must outlive the job.
DigestJobPtr make_job(const HashSpec& spec, PuzzleMessage message, const Rule& rule);

/// See Algorithm::sample.
JobPtr sample_job(const HashSpec& spec, const Workload& workload, u32 serial, unsigned hit_bits);

/// Returns a puzzle for a published message, with its last three letters as the nonce. They must
/// lie between a and q.
KnownAnswer known_answer(const HashSpec& spec, std::string_view text, const std::string& digest);

template <const HashSpec& Hash>
Algorithm algorithm_for(std::vector<KnownAnswer> (*known_answers)()) {
    return {
        .name = Hash.name,
        .puzzle =
            [](const Puzzle& puzzle, const Rule& rule) {
                return make_job(Hash, {puzzle.prefix, NonceFormat(puzzle.nonce), puzzle.suffix},
                                rule);
            },
        .sample = [](const Workload& workload, u32 serial,
                     unsigned hit_bits) { return sample_job(Hash, workload, serial, hit_bits); },
        .known_answers = known_answers,
        .digest_of = [](std::span<const u8> message) { return Hash.hasher(message)({}, {}); },
        .helper_source = Hash.helper_source,
        .digest_bytes = Hash.digest_bytes};
}

} // namespace sluice::puzzle
