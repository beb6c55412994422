#include "reference/progpow.hpp"

#include "util/bytes.hpp"

#include <algorithm>
#include <numeric>

namespace sluice::reference {
namespace {

constexpr u32 lanes = 16;
constexpr u32 rounds = 64;
constexpr u32 dag_words = 4; // Each lane reads this many in each round.
constexpr u32 fnv_basis = 0x811c9dc5;

u32 fnv1a(u32 hash, u32 word) { return (hash ^ word) * 0x01000193; }

/// Marsaglia's KISS generator of 1999, seeded by a chain of FNV-1a over four words.
class KissGenerator {
public:
    KissGenerator(u32 a, u32 b, u32 c, u32 d)
        : z_(fnv1a(fnv_basis, a)), w_(fnv1a(z_, b)), shifter_(fnv1a(w_, c)),
          congruent_(fnv1a(shifter_, d)) {}

    u32 operator()() {
        z_ = (36969 * (z_ % 65536)) + (z_ / 65536);
        w_ = (18000 * (w_ % 65536)) + (w_ / 65536);
        shifter_ ^= shifter_ << 17U;
        shifter_ ^= shifter_ >> 13U;
        shifter_ ^= shifter_ << 5U;
        congruent_ = (69069 * congruent_) + 1234567;
        return (((z_ * 65536) + w_) ^ congruent_) + shifter_;
    }

private:
    u32 z_;
    u32 w_;
    u32 shifter_;
    u32 congruent_;
};

u32 math(u32 a, u32 b, u64 selector) {
    const auto distance = static_cast<int>(b % 32);
    const std::array results{a + b,
                             a * b,
                             static_cast<u32>((u64{a} * b) >> 32U),
                             std::min(a, b),
                             std::rotl(a, distance),
                             std::rotr(a, distance),
                             a & b,
                             a | b,
                             a ^ b,
                             static_cast<u32>(std::countl_zero(a) + std::countl_zero(b)),
                             static_cast<u32>(std::popcount(a) + std::popcount(b))};
    return results[selector % results.size()];
}

void merge(u32& into, u32 value, u32 selector) {
    const auto distance = static_cast<int>(((selector >> 16U) % 31) + 1);
    const std::array results{(into * 33) + value, (into ^ value) * 33,
                             std::rotl(into, distance) ^ value, std::rotr(into, distance) ^ value};
    into = results[selector % results.size()];
}

/// The random choices that make up a period's program. Every lane of every round replays the same
/// choices.
class RandomProgram {
public:
    RandomProgram(const ProgpowParameters& parameters, u64 period)
        : parameters_(&parameters),
          random_(static_cast<u32>(period), static_cast<u32>(period >> 32U),
                  static_cast<u32>(period), static_cast<u32>(period >> 32U)),
          targets_(parameters.registers) {
        std::iota(targets_.begin(), targets_.end(), 0U);
        sources_ = targets_;
        for (u32 i = parameters.registers - 1; i > 0; --i) {
            std::swap(targets_[i], targets_[random_() % (i + 1)]);
            std::swap(sources_[i], sources_[random_() % (i + 1)]);
        }
    }

    void run(std::vector<u32>& lane, std::span<const u32> cache,
             std::span<const u32> from_dag) const {
        const u32 registers = parameters_->registers;
        KissGenerator random = random_;
        u32 targets_used = 0;
        const auto target = [&]() -> u32& { return lane[targets_[targets_used++ % registers]]; };
        for (u32 i = 0; i < parameters_->math_operations; ++i) {
            if (i < parameters_->cache_reads) {
                merge(target(), cache[lane[sources_[i]] % cache.size()], random());
            }
            const u32 pair = random() % (registers * (registers - 1));
            const u32 first = pair % registers;
            const u32 second = (pair / registers) + (pair / registers >= first ? 1 : 0);
            const u32 value =
                math(lane[first], lane[second], u64{random()} + parameters_->math_offset);
            merge(target(), value, random());
        }
        for (u32 i = 0; i < dag_words; ++i) {
            merge(i == 0 ? lane[0] : target(), from_dag[i], random());
        }
    }

private:
    const ProgpowParameters* parameters_;
    KissGenerator random_;
    std::vector<u32> targets_;
    std::vector<u32> sources_;
};

/// Returns the first eight words of Keccak-f[800] over `words`, the padding, and then zeros.
std::vector<u32> absorb(const std::vector<u32>& words, std::span<const u32> padding) {
    std::array<u32, 25> state{};
    std::ranges::copy(padding, std::ranges::copy(words, state.begin()).out);
    keccak_f800(state);
    return {state.begin(), state.begin() + 8};
}

Digest digest_of(const std::vector<u32>& words) {
    Digest digest{};
    std::memcpy(digest.data(), words.data(), digest.size());
    return digest;
}

} // namespace

std::vector<u32> progpow_cache(const LightDataset& dataset) { return dataset.items(0, 256); }

ProofOfWork progpow(const ProgpowParameters& parameters, const LightDataset& dataset,
                    std::span<const u32> cache, u64 period, const Digest& header_hash, u64 nonce) {
    const auto header = std::bit_cast<std::array<u32, 8>>(header_hash);
    std::vector<u32> words(header.begin(), header.end());
    words.insert(words.end(), {static_cast<u32>(nonce), static_cast<u32>(nonce >> 32U)});
    words = absorb(words, parameters.first_padding);
    std::array seed{words[0], words[1]};
    if (parameters.is_before_0_9_4) {
        seed = {load_be32(memory_of(words[1]), 0), load_be32(memory_of(words[0]), 0)};
        words.assign(header.begin(), header.end());
        words.insert(words.end(), seed.begin(), seed.end());
    }

    std::vector mix(lanes, std::vector<u32>(parameters.registers));
    for (u32 lane = 0; lane < lanes; ++lane) {
        std::ranges::generate(mix[lane], KissGenerator(seed[0], seed[1], lane, lane));
    }
    const RandomProgram program(parameters, period);
    for (u32 round = 0; round < rounds; ++round) {
        const u64 page = mix[round % lanes][0] % (dataset.bytes / 256);
        const std::vector<u32> entry = dataset.items(static_cast<u32>(4 * page), 4);
        for (u32 lane = 0; lane < lanes; ++lane) {
            const std::size_t part = (lane ^ round) % lanes;
            program.run(mix[lane], cache, std::span(entry).subspan(part * dag_words, dag_words));
        }
    }
    std::vector<u32> mix_hash(8, fnv_basis);
    for (u32 lane = 0; lane < lanes; ++lane) {
        mix_hash[lane % 8] =
            fnv1a(mix_hash[lane % 8],
                  std::accumulate(mix[lane].begin(), mix[lane].end(), fnv_basis, fnv1a));
    }
    words.insert(words.end(), mix_hash.begin(), mix_hash.end());
    const std::span<const u32> padding(parameters.last_padding);
    return {digest_of(mix_hash), digest_of(absorb(words, padding.first(25 - words.size())))};
}

} // namespace sluice::reference
