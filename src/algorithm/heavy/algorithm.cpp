#include "algorithm/heavy/algorithm.hpp"

#include "algorithm/heavy/cpu_kernels.hpp"
#include "algorithm/heavy/hefty1.kernel.h"
#include "core/compact_target.hpp"
#include "kernel/host_words.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/heavycoin.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::heavy {
namespace {

constexpr std::string_view gpu_entry = "algorithm/heavy/gpu.kernel.h";
constexpr u64 revision = 0x0f2c3852549cb1da; ///< See TuningSpace::revision.
constexpr std::size_t header_bytes = 84;
constexpr std::ptrdiff_t time_at = 68;
constexpr std::ptrdiff_t nonce_at = 76;

/// Stores the header, and does the hashing that is the same for every nonce.
void write_header(HeavyConstants& constants, const Bytes& header) {
    for (std::size_t i = 0; i < std::size(constants.header); ++i) {
        constants.header[i] = load_be32(header, 4 * i);
    }
    auto sha256 = to_words<8>(std::data(sha256_initial));
    sha256_compress_compact(sha256.data(), to_words<16>(std::data(constants.header)).data());
    from_words(sha256, std::data(constants.sha256_state));

    auto hefty = to_words<8>(std::data(sha256_initial));
    HeftySide side{};
    hefty_compress(hefty.data(), &side, to_words<16>(std::data(constants.header)).data(), 0,
                   plain_adder());
    for (std::size_t t = 0; t < 3; ++t) {
        hefty_feed(&side, splat(constants.header[16 + t] ^ sha256_k[t]), plain_adder());
    }
    from_words(hefty, std::data(constants.hefty_state));
    from_words(std::array{side.p, side.q[0], side.q[1], side.q[2]},
               std::data(constants.hefty_side));
}

void write_rule(HeavyConstants& constants, const Rule& rule) {
    constants.rule = rule.for_kernels();
    const LongDigest forced = rule.forced_bits();
    for (unsigned bit = 0; bit < 256; ++bit) {
        const auto in_lane = [&](const LongDigest& digest) {
            return ((u64{digest[31 - (bit / 8)]} >> (bit % 8)) & 1U) << (bit / 4);
        };
        constants.forced[bit % 4] |= in_lane(forced);
        constants.want[bit % 4] |= in_lane(rule.want);
    }
}

/// A hash has 589 stirs of HEFTY1's side state and 512 tweaks of a bit, which are counted as the
/// imad variant does them, and two SHA-256 blocks.
Demand hash_demand(const HeavyConstants& /*constants*/) {
    return {.logic = (589 * 20) + (512 * 4) + (2 * 1024),
            .arithmetic = (589 * 14) + (512 * 3) + (2 * 600)};
}

Variants<HeavyConstants> cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, hash_demand,
                           []<InstructionSet Set>(Plan& plan, const HeavyConstants&) {
                               plan.kernel.cpu = vector_kernel<Set>();
                           });
}

std::string gpu_source(const HeavyConstants& /*constants*/, Definition spare_pipes) {
    return specialise(gpu_entry, {spare_pipes});
}

/// Every GPU is offered both variants, but imad is the default only with a multiply pipe.
Variants<HeavyConstants> gpu_variants(const DeviceInfo& device) {
    const auto plain = pipe_variant(Pipes::alu, hash_demand, gpu_source);
    const auto imad = pipe_variant(Pipes::multiplier, hash_demand, gpu_source);
    return has_multiply_pipe(device) ? std::vector{imad, plain} : std::vector{plain, imad};
}

constexpr VariantTable<HeavyConstants> variants{.cpu = cpu_variants, .gpu = gpu_variants};

class HeavyJob final : public DigestJob {
public:
    HeavyJob(Bytes header, const Rule& rule) : DigestJob(rule), header_(std::move(header)) {}

    [[nodiscard]] Range domain() const override { return {0, Count{1} << 32U}; }
    [[nodiscard]] double cost() const override { return 30; }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        TuningSpace space{"heavy", variants.names(device), revision};
        if (has_multiply_pipe(device)) {
            // A cap gives the first stage more threads, and only the rare second stage spills.
            space.register_caps = {64, 80, 0};
        }
        return space;
    }

    [[nodiscard]] Demand demand(const DeviceInfo& device, const Tuning& tuning) const override {
        return variants.demand(make_constants(), device, tuning);
    }

    [[nodiscard]] Plan plan(u64 /*index*/, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        const HeavyConstants constants = make_constants();
        return variants.complete({domain(), {}, {}, memory_of(constants)}, constants, device,
                                 tuning);
    }

    [[nodiscard]] Hit evaluate(u64 index) const override {
        const Bytes nonce = memory_of(static_cast<u32>(index));
        Bytes header = header_;
        std::ranges::copy(nonce, header.begin() + nonce_at);
        const Digest hash = reference::heavycoin(header);
        return {index,
                {hash.begin(), hash.end()},
                {{"nonce", to_hex(nonce)}, {"header", to_hex(header)}}};
    }

    [[nodiscard]] DigestJobPtr with_rule(const Rule& rule) const override {
        return std::make_shared<HeavyJob>(header_, rule);
    }

private:
    [[nodiscard]] HeavyConstants make_constants() const {
        HeavyConstants constants{};
        write_header(constants, header_);
        write_rule(constants, rule());
        return constants;
    }

    Bytes header_;
};

DigestJobPtr block_job(const BlockHeader& block) {
    return std::make_shared<HeavyJob>(block.header, rule_of_header(block, header_bytes));
}

Bytes genesis_header() {
    return parse_hex("header",
                     "00127a08 0000000000000000000000000000000000000000000000000000000000000000"
                     "57d5211969db1a406cf141ceabee2bc3f2b4df93d8746dec99e5a6f84bd28b70"
                     "38f01a53 e0ff1f1e cceb4f7d 0000 0000");
}

JobPtr sample(const Workload& /*workload*/, u32 serial, unsigned hit_bits) {
    Bytes header = genesis_header();
    std::ranges::copy(memory_of(serial), header.begin() + time_at);
    return std::make_shared<HeavyJob>(header, Rule::zero_bits(hit_bits));
}

std::vector<KnownAnswer> known_answers() {
    return {{block_job({"heavy", genesis_header(), std::nullopt}), 2102389708,
             "000010fea87dcd9ebd30af1105a16cd438217a1a6d0eff8d589d5d81e7fbcb0d"}};
}

} // namespace

std::vector<Algorithm> algorithms() {
    return {
        {.name = "heavy", .block = block_job, .sample = sample, .known_answers = known_answers}};
}

} // namespace sluice::heavy
