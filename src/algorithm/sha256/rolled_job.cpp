#include "algorithm/sha256/rolled_job.hpp"

#include "algorithm/sha256/cpu_kernels.hpp"
#include "algorithm/sha256/demand.hpp"
#include "algorithm/sha256/rolled_constants.kernel.h"
#include "algorithm/sha256/specs.hpp"
#include "kernel/host_words.hpp"
#include "kernel/sha256_rounds.kernel.h"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/sha256.hpp"
#include "util/bytes.hpp"
#include "util/text.hpp"

namespace sluice::sha256 {
namespace {

constexpr std::string_view rolled_entry = "algorithm/sha256/rolled_gpu.kernel.h";
constexpr u64 rolled_revision = 0x56ff278ded92766a;      ///< See TuningSpace::revision.
constexpr u64 rolled_fp64_revision = 0x21d8a6f39c07be45; ///< Where that variant is the default.

RolledVersion prepared(const Bytes& header) {
    puzzle::Block block;
    for (std::size_t i = 0; i < 16; ++i) {
        block.words.at(i) = load_be32(header, 4 * i);
    }
    RolledVersion version{};
    std::ranges::copy(sha256_initial, std::begin(version.midstate));
    absorb(std::data(version.midstate), block);
    auto state = to_words<8>(std::data(version.midstate));
    for (std::size_t t = 0; t < 4; ++t) {
        const word next = splat(t < 3 ? load_be32(header, 64 + (4 * t)) : 0);
        sha256_round(state.data(), 0, splat(sha256_k[t]), next, true, 4, plain_adder());
    }
    from_words(state, std::data(version.after_four_rounds));
    return version;
}

/// The demand is that of a plain header, except that the versions share the first schedule.
Demand rolled_demand(const RolledConstants& constants) {
    const double versions = constants.version_count;
    return {.logic = 1500 + (304 / versions), .arithmetic = 970 + (112 / versions)};
}

/// Only the schedule of the second hash has shifts to move.
Demand rolled_fp64_demand(const RolledConstants& constants) {
    Demand demand = rolled_demand(constants);
    demand.fp64 = 203;
    return with_shifts_on_fp64(demand);
}

Variants<RolledConstants> rolled_cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, rolled_demand,
                           []<InstructionSet Set>(Plan& plan, const RolledConstants&) {
                               plan.kernel.cpu = rolled_kernel<Set>();
                           });
}

std::string rolled_source(const RolledConstants& /*constants*/, Definition spare_pipes) {
    return specialise(rolled_entry, {spare_pipes});
}

Variants<RolledConstants> rolled_gpu_variants(const DeviceInfo& device) {
    return pipe_variants(device, rolled_demand, rolled_source, rolled_fp64_demand);
}

constexpr VariantTable<RolledConstants> rolled_variants{.cpu = rolled_cpu_variants,
                                                        .gpu = rolled_gpu_variants};

class RolledJob final : public DigestJob {
public:
    RolledJob(Bytes header, std::vector<u32> versions, const Rule& rule)
        : DigestJob(rule), header_(std::move(header)), versions_(std::move(versions)) {}

    [[nodiscard]] Range domain() const override { return {0, Count{versions_.size()} << 32U}; }
    [[nodiscard]] double cost() const override { return 2; }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        TuningSpace space{"sha256d-rolled", rolled_variants.names(device), rolled_revision};
        if (has_fast_fp64(device)) {
            space.revision = rolled_fp64_revision;
            space.register_caps = {128, 0};
        }
        return space;
    }

    [[nodiscard]] Demand demand(const DeviceInfo& device, const Tuning& tuning) const override {
        return rolled_variants.demand(make_constants(), device, tuning);
    }

    [[nodiscard]] Plan plan(u64 /*index*/, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        const RolledConstants constants = make_constants();
        Plan plan{domain(), {}, {}, memory_of(constants)};
        plan.kernel.span = static_cast<u32>(versions_.size());
        return rolled_variants.complete(std::move(plan), constants, device, tuning);
    }

    [[nodiscard]] Hit evaluate(u64 index) const override {
        const Bytes header = header_at(index);
        const Digest digest = reference::sha256d(header);
        return {index,
                {digest.rbegin(), digest.rend()},
                {{"nonce", to_hex(std::span(header).subspan(76))}, {"header", to_hex(header)}}};
    }

    [[nodiscard]] DigestJobPtr with_rule(const Rule& rule) const override {
        return std::make_shared<RolledJob>(header_, versions_, rule);
    }

private:
    [[nodiscard]] RolledConstants make_constants() const {
        const auto count = static_cast<u32>(versions_.size());
        RolledConstants constants{
            {},
            count,
            {load_be32(header_, 64), load_be32(header_, 68), load_be32(header_, 72)},
            rule().for_kernels(),
            load_le32(rule().want, 0),
            load_le32(rule().forced_bits(), 0)};
        for (u32 i = 0; i < count; ++i) {
            constants.versions[i] = prepared(header_at(i));
        }
        return constants;
    }

    [[nodiscard]] Bytes header_at(u64 index) const {
        Bytes header = memory_of(versions_[index % versions_.size()]);
        append(header, std::span(header_).subspan(4, 72));
        append(header, memory_of(static_cast<u32>(index / versions_.size())));
        return header;
    }

    Bytes header_;
    std::vector<u32> versions_;
};

} // namespace

DigestJobPtr make_rolled_job(const Bytes& header, u32 version_mask, const Rule& rule) {
    std::vector versions{load_le32(header, 0)};
    for (; version_mask != 0 && versions.size() < ROLLED_MAX_VERSIONS;
         version_mask &= version_mask - 1) {
        const u32 bit = version_mask & -version_mask;
        for (const u32 version : std::vector(versions)) {
            versions.push_back(version ^ bit);
        }
    }
    return std::make_shared<RolledJob>(header, std::move(versions), rule);
}

} // namespace sluice::sha256
