#include "family/dag/job.hpp"

#include "kernel/variants.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::dag {
namespace {

/// The cost of one read from the light cache, in SHA-256 blocks. Most such reads miss the CPU's
/// caches.
constexpr double cost_of_parent = 0.6;

EpochNumber epoch_in(const DagSpec& spec, const Chain& chain) {
    if (spec.epoch_of == nullptr) {
        return spec.fixed_epoch;
    }
    const u64 block = chain.block.value_or(0);
    if (block > spec.last_block) {
        throw InputError("block",
                         format("{} is past the limit for {}, block {} in epoch {}", block,
                                spec.name, spec.last_block, spec.epoch_of(spec.last_block).number));
    }
    const EpochNumber usual = spec.epoch_of(block);
    const u64 number = chain.epoch.value_or(usual.number);
    if (number > last_epoch) {
        throw InputError("epoch", format("{} is past the limit of {}", number, last_epoch));
    }
    return number == usual.number ? usual : EpochNumber{number};
}

DagBlock make_block(const DagSpec& spec, Bytes header, const Chain& chain) {
    return {&spec, std::move(header), chain.block.value_or(0), chain,
            Epoch::get({epoch_in(spec, chain), spec.dag_format, chain.dataset_bytes})};
}

class DagJob final : public DigestJob {
public:
    DagJob(DagBlock block, const Rule& rule) : DigestJob(rule), block_(std::move(block)) {}

    [[nodiscard]] Range domain() const override { return {0, all_indices}; }

    /// This is the cost of hashing from the light cache, as the reference and a short search do.
    [[nodiscard]] double cost() const override {
        const DagFormat& dag_format = spec().dag_format;
        return cost_of_parent * spec().accesses * dag_format.parents * dag_format.page_bytes / 64;
    }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        TuningSpace space = spec().tuning_space(device);
        space.name = format("{}{}{}", spec().name, is_light_on(device) ? "-light" : "",
                            block_.chain.dataset_bytes ? "-resized" : "");
        space.variants = spec().variants.names(device);
        return space;
    }

    [[nodiscard]] Demand demand(const DeviceInfo& device, const Tuning& tuning) const override {
        Demand demand = spec().variants.demand(block_, device, tuning);
        demand.random_reads = spec().accesses;
        demand.page_bytes = spec().dag_format.page_bytes;
        return is_light_on(device) ? Demand{} : demand;
    }

    [[nodiscard]] Plan plan(u64 /*index*/, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        const Epoch& epoch = *block_.epoch;
        DagConstants constants{
            {}, rule().for_kernels(), divisor_of(epoch.pages()), epoch.item_constants()};
        std::memcpy(static_cast<void*>(constants.header), block_.header.data(),
                    sizeof constants.header);
        Plan plan{domain(),
                  {},
                  is_light_on(device) ? std::vector{epoch.light_dataset()}
                                      : epoch.dag_datasets(device),
                  memory_of(constants)};
        return spec().variants.complete(std::move(plan), block_, device, tuning);
    }

    [[nodiscard]] Hit evaluate(u64 index) const override {
        const auto [mix_hash, final_hash] = spec().hash(block_, index);
        return {index,
                {final_hash.begin(), final_hash.end()},
                {{"nonce", format("{:016x}", index)}, {"mix_hash", to_hex(mix_hash)}}};
    }

    [[nodiscard]] DigestJobPtr with_rule(const Rule& rule) const override {
        return std::make_shared<DagJob>(block_, rule);
    }

    [[nodiscard]] JobPtr successor() const override {
        Chain chain = block_.chain;
        chain.block = spec().epoch_of != nullptr ? spec().next_change(block_.number) : std::nullopt;
        if (!chain.block || *chain.block > spec().last_block) {
            return nullptr;
        }
        // A chain whose epoch is the usual one so far is expected to change it as usual.
        if (chain.epoch == spec().epoch_of(block_.number).number) {
            chain.epoch.reset();
        }
        DagBlock next = make_block(spec(), block_.header, chain);
        next.is_light = block_.is_light;
        return std::make_shared<DagJob>(std::move(next), rule());
    }

    /// Building the DAG is worthwhile only if the search would compute more pages than the DAG has.
    [[nodiscard]] JobPtr for_short_search(double indices) const override {
        DagBlock light = block_;
        light.is_light = true;
        return indices * spec().accesses < block_.epoch->pages()
                   ? std::make_shared<DagJob>(light, rule())
                   : nullptr;
    }

private:
    [[nodiscard]] const DagSpec& spec() const { return *block_.spec; }
    [[nodiscard]] bool is_light_on(const DeviceInfo& device) const {
        return block_.is_light && device.backend == Backend::cpu;
    }

    DagBlock block_;
};

} // namespace

DigestJobPtr block_job(const DagSpec& spec, const BlockHeader& block) {
    require_header(block, spec.header_bytes, spec.epoch_of != nullptr);
    DagBlock dag_block = make_block(spec, block.header, block.chain);
    return std::make_shared<DagJob>(std::move(dag_block), Rule::at_most(required_target(block)));
}

JobPtr sample_job(const DagSpec& spec, const Workload& workload, u32 serial, unsigned hit_bits) {
    Bytes header = memory_of(reference::keccak256(memory_of(serial)));
    header.resize(spec.header_bytes);
    return std::make_shared<DagJob>(make_block(spec, std::move(header), workload.chain),
                                    Rule::zero_bits(hit_bits));
}

KnownAnswer known_answer(const DagSpec& spec, u64 block, const std::string& header, u64 nonce,
                         const std::string& final_hash) {
    const DagBlock dag_block = make_block(spec, parse_hex("header", header), {block, std::nullopt});
    return {std::make_shared<DagJob>(dag_block, Rule::match(final_hash)), nonce, final_hash};
}

TuningSpace tuning_space_for_groups_of_eight(const DeviceInfo& device, u64 revision) {
    return {.revision = revision,
            .block_sizes = {128, 256, 64, 512},
            .blocks_per_unit = {1024, 0, 4, 8, 32},
            .block_multiple = nvidia_architecture(device) != 0 ? 32U : 8U};
}

void require_header(const BlockHeader& block, std::size_t bytes, bool needs_number) {
    if (block.header.size() != bytes) {
        throw InputError("header",
                         format("{} takes {}, of {} bytes ({} hex digits), not {}", block.algorithm,
                                bytes == sizeof(Digest) ? "the header's hash" : "the whole header",
                                bytes, 2 * bytes, block.header.size()));
    }
    if (needs_number && !block.chain.block) {
        throw InputError("block", format("is required for {}", block.algorithm));
    }
}

Digest required_target(const BlockHeader& block) {
    if (!block.target) {
        throw InputError("target", format("is required for {}", block.algorithm));
    }
    return *block.target;
}

} // namespace sluice::dag
