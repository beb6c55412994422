#include "algorithm/autolykos2/algorithm.hpp"

#include "algorithm/autolykos2/constants.kernel.h"
#include "algorithm/autolykos2/cpu_kernels.hpp"
#include "algorithm/autolykos2/table.hpp"
#include "family/dag/job.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/autolykos2.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"

namespace sluice::autolykos2 {
namespace {

constexpr const char* algorithm_name = "autolykos2";
constexpr u64 revision = 0x93d2f6a81c07be45; ///< See TuningSpace::revision.
constexpr u32 reads = 1 + AUTOLYKOS_TERMS;
constexpr double block_cost = 1.6; ///< One block of BLAKE2b: see Job::cost.

struct Block {
    Digest message{};
    Table table;
    bool is_light = false; ///< If true, a CPU computes each element, and builds no table.
};

/// A hash has three blocks of BLAKE2b, each of 96 functions G, and then its sum.
Demand demand(const Block& /*block*/) {
    return {.logic = (3 * 96 * 18) + (8 * reads),
            .arithmetic = (3 * 96 * 4) + (8 * reads),
            .random_reads = reads,
            .page_bytes = AUTOLYKOS_ELEMENT_BYTES};
}

Variants<Block> cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, demand, []<InstructionSet Set>(Plan& plan, const Block& block) {
        plan.kernel.cpu = vector_kernel<Set>(block.is_light);
    });
}

Variants<Block> gpu_variants(const DeviceInfo& /*device*/) {
    const auto complete = [](Plan& plan, const Block&, const Tuning&) {
        plan.kernel.source =
            specialise("algorithm/autolykos2/gpu.kernel.h", {{"PARTS", plan.datasets.size()}});
    };
    return {{"pairs", complete, demand}};
}

constexpr VariantTable<Block> variants{.cpu = cpu_variants, .gpu = gpu_variants};

class AutolykosJob final : public DigestJob {
public:
    AutolykosJob(const Block& block, const Rule& rule) : DigestJob(rule), block_(block) {}

    [[nodiscard]] Range domain() const override { return {0, all_indices}; }

    /// This is the cost of hashing with no table, as the reference and a short search do.
    [[nodiscard]] double cost() const override {
        return block_cost * reads * int{AUTOLYKOS_ELEMENT_BLOCKS};
    }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        return {.name = format("{}{}{}", algorithm_name, is_light_on(device) ? "-light" : "",
                               block_.table.is_resized ? "-resized" : ""),
                .variants = variants.names(device),
                .revision = revision,
                .block_sizes = {128, 256, 64},
                .blocks_per_unit = {1024, 0, 4, 8, 32},
                .block_multiple = nvidia_architecture(device) != 0 ? 32U : 2U};
    }

    [[nodiscard]] Demand demand(const DeviceInfo& device, const Tuning& tuning) const override {
        return is_light_on(device) ? Demand{} : variants.demand(block_, device, tuning);
    }

    [[nodiscard]] Plan plan(u64 /*index*/, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        const Table& table = block_.table;
        AutolykosConstants constants{
            {}, rule().for_kernels(), dag::divisor_of(table.elements), table.height};
        std::memcpy(static_cast<void*>(constants.message), block_.message.data(),
                    sizeof constants.message);
        Plan plan{domain(),
                  {},
                  is_light_on(device) ? std::vector<Dataset>{} : table.datasets(device),
                  memory_of(constants)};
        return variants.complete(std::move(plan), block_, device, tuning);
    }

    [[nodiscard]] Hit evaluate(u64 index) const override {
        const Table& table = block_.table;
        return {
            index,
            memory_of(reference::autolykos2(block_.message, table.height, table.elements, index)),
            {{"nonce", format("{:016x}", index)}}};
    }

    [[nodiscard]] DigestJobPtr with_rule(const Rule& rule) const override {
        return std::make_shared<AutolykosJob>(block_, rule);
    }

    /// The table depends on the height alone, so the next can be built before its block is known.
    [[nodiscard]] JobPtr successor() const override {
        return std::make_shared<AutolykosJob>(
            Block{block_.message, block_.table.next(), block_.is_light}, rule());
    }

    /// Building the table is worthwhile only if the search would compute more elements than it has.
    [[nodiscard]] JobPtr for_short_search(double indices) const override {
        return indices * reads < block_.table.elements
                   ? std::make_shared<AutolykosJob>(Block{block_.message, block_.table, true},
                                                    rule())
                   : nullptr;
    }

private:
    [[nodiscard]] bool is_light_on(const DeviceInfo& device) const {
        return block_.is_light && device.backend == Backend::cpu;
    }

    Block block_;
};

DigestJobPtr block_job(const BlockHeader& block) {
    dag::require_header(block, sizeof(Digest), true);
    const Block own{to_digest(block.header), Table::of(block.chain)};
    return std::make_shared<AutolykosJob>(own, Rule::at_most(dag::required_target(block)));
}

JobPtr sample_job(const Workload& workload, u32 serial, unsigned hit_bits) {
    const Block block{reference::keccak256(memory_of(serial)), Table::of(workload.chain)};
    return std::make_shared<AutolykosJob>(block, Rule::zero_bits(hit_bits));
}

/// This answer comes from the tests of Ergo's node.
std::vector<KnownAnswer> known_answers() {
    const std::string hash = "0002fcb113fe65e5754959872dfdbffea0489bf830beb4961ddc0e9e66a1412a";
    const Block block{
        parse_digest("header", "548c3e602a8f36f8f2738f5f643b02425038044d98543a51cabaa9785e7e864f"),
        Table::of({614'400, std::nullopt})};
    return {{std::make_shared<AutolykosJob>(block, Rule::match(hash)), 0x3105, hash}};
}

} // namespace

std::vector<Algorithm> algorithms() {
    return {{.name = algorithm_name,
             .block = block_job,
             .sample = sample_job,
             .known_answers = known_answers,
             .has_dag = true}};
}

} // namespace sluice::autolykos2
