#include "algorithm/create2/job.hpp"

#include "algorithm/create2/cpu_kernels.hpp"
#include "kernel/keccak_variants.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::create2 {
namespace {

double hashes_of(const SaltConstants& constants) {
    return 1 + (constants.guard_lanes != 0 ? 1 : 0) + constants.has_proxy;
}

Demand plain_demand(const SaltConstants& constants) {
    return {.logic = hashes_of(constants) * keccak_demand(1).logic};
}

Demand sliced_demand(const SaltConstants& constants) {
    const Demand one = sliced_keccak_demand(1);
    return {.logic = hashes_of(constants) * one.logic,
            .shuffles = hashes_of(constants) * one.shuffles};
}

Variant<SaltConstants> gpu_variant(const char* name, const char* entry, u32 span,
                                   Demand (*demand)(const SaltConstants&)) {
    return {name,
            [=](Plan& plan, const SaltConstants& constants, const Tuning& /*tuning*/) {
                plan.kernel.source = specialise(entry, {{"GUARD_LANES", constants.guard_lanes},
                                                        {"HAS_PROXY", constants.has_proxy}});
                plan.kernel.span = span;
            },
            demand};
}

Variants<SaltConstants> gpu_variants(const DeviceInfo& device) {
    return keccak_variants(device,
                           gpu_variant("plain", "algorithm/create2/gpu.kernel.h", 1, plain_demand),
                           gpu_variant("sliced", "algorithm/create2/sliced_gpu.kernel.h",
                                       SALT_SLICED_SPAN, sliced_demand));
}

Variants<SaltConstants> cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, plain_demand,
                           []<InstructionSet Set>(Plan& plan, const SaltConstants&) {
                               plan.kernel.cpu = vector_kernel<Set>();
                           });
}

constexpr VariantTable<SaltConstants> variants{.cpu = cpu_variants, .gpu = gpu_variants};

Address address_in(const Hit& hit) {
    Address address{};
    std::ranges::copy(parse_hex("address", hit.details.at("address")), address.begin());
    return address;
}

class SaltJob final : public Job {
public:
    SaltJob(Deployment deployment, const AddressRule& rule, Create2::Best best)
        : deployment_(std::move(deployment)), rule_(rule), best_(best), chance_(rule.chance()) {
        deployment_.write(constants_);
        rule_.write(constants_);
    }

    [[nodiscard]] Range domain() const override { return {0, all_indices}; }
    [[nodiscard]] double hit_chance() const override { return chance_; }
    [[nodiscard]] double cost() const override { return 4 * hashes_of(constants_); }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        TuningSpace space = keccak_tuning_space(device, 0x47e2b95c0d13a86f, 0x7a05d8c3164fe92b);
        space.name = deployment_.has_proxy ? "create3" : "create2";
        space.variants = variants.names(device);
        return space;
    }

    [[nodiscard]] Demand demand(const DeviceInfo& device, const Tuning& tuning) const override {
        return variants.demand(constants_, device, tuning);
    }

    [[nodiscard]] Plan plan(u64 /*index*/, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        return variants.complete({domain(), {}, {}, memory_of(constants_)}, constants_, device,
                                 tuning);
    }

    [[nodiscard]] std::optional<Hit> check(u64 index) const override {
        const Address address = deployment_.address_at(index);
        if (!rule_.passes(address)) {
            return std::nullopt;
        }
        return Hit{index,
                   {},
                   {{"address", reference::checksummed(address)},
                    {"salt", "0x" + to_hex(deployment_.salt_at(index))}}};
    }

    [[nodiscard]] Bytes rank_of(const Hit& hit) const override {
        const Address address = address_in(hit);
        switch (best_) {
        case Create2::Best::most_zero_bytes: return {static_cast<u8>(~zero_bytes_in(address))};
        case Create2::Best::most_zero_digits: return {static_cast<u8>(~zero_digits_in(address))};
        default: return {address.begin(), address.end()};
        }
    }

    [[nodiscard]] JobPtr with_rank_limit(const Hit& best) const override {
        const Address address = address_in(best);
        AddressRule rule = rule_;
        switch (best_) {
        case Create2::Best::most_zero_bytes: rule.zero_bytes = zero_bytes_in(address); break;
        case Create2::Best::most_zero_digits: rule.zero_digits = zero_digits_in(address); break;
        default: rule = rule.at_most(address);
        }
        return make_job(deployment_, rule, best_);
    }

    [[nodiscard]] JobPtr planted(u64 index) const override {
        return make_job(deployment_, AddressRule::exactly(deployment_.address_at(index)));
    }

private:
    Deployment deployment_;
    AddressRule rule_;
    Create2::Best best_;
    double chance_;
    SaltConstants constants_{};
};

} // namespace

JobPtr make_job(const Deployment& deployment, const AddressRule& rule, Create2::Best best) {
    return std::make_shared<SaltJob>(deployment, rule, best);
}

} // namespace sluice::create2
