// The job that Ethash, the ProgPoW family and FishHash use.
#pragma once

#include "core/algorithm.hpp"
#include "core/variant.hpp"
#include "family/dag/epoch.hpp"

namespace sluice::dag {

struct DagBlock;

/// Everything that is particular to one DAG algorithm.
struct DagSpec {
    const char* name;
    DagFormat dag_format;
    /// Returns a block's epoch. It is null if there is one DAG for all blocks, and their numbers do
    /// not matter.
    EpochNumber (*epoch_of)(u64 block);
    u64 last_block;
    /// Returns the next block that needs another kernel or DAG, if it is near enough to prepare
    /// for.
    std::optional<u64> (*next_change)(u64 block);

    reference::ProofOfWork (*hash)(const DagBlock& block, u64 nonce);
    /// Returns the revision and the launch settings. The job adds the name and the variants.
    TuningSpace (*tuning_space)(const DeviceInfo& device);
    /// The plan that a variant completes has DagConstants as its constants. Its datasets are the
    /// DAG, or the light cache if a CPU runs a light block. The job adds DAG reads to the demand.
    VariantTable<DagBlock> variants;

    u32 accesses = 64; ///< The pages that one hash reads.
    /// The size of a whole header, or of a Digest if the algorithm takes the header's hash.
    std::size_t header_bytes = sizeof(Digest);
    EpochNumber fixed_epoch{}; ///< It applies if `epoch_of` is null.
};

struct DagBlock {
    const DagSpec* spec = nullptr;
    Bytes header;
    u64 number = 0;
    Chain chain; ///< As it was given.
    std::shared_ptr<const Epoch> epoch;
    bool is_light = false; ///< If true, a CPU hashes from the light cache and builds no DAG.
};

// These two implement Algorithm::block and Algorithm::sample.
DigestJobPtr block_job(const DagSpec& spec, const BlockHeader& block);
JobPtr sample_job(const DagSpec& spec, const Workload& workload, u32 serial, unsigned hit_bits);
/// Returns a published result. The hashes are in hex.
KnownAnswer known_answer(const DagSpec& spec, u64 block, const std::string& header, u64 nonce,
                         const std::string& final_hash);

/// Returns the launch settings of a kernel in which eight threads read each page together.
TuningSpace tuning_space_for_groups_of_eight(const DeviceInfo& device, u64 revision);

// These two throw InputError if the request lacks what an algorithm with a dataset needs.
void require_header(const BlockHeader& block, std::size_t bytes, bool needs_number);
Digest required_target(const BlockHeader& block);

template <const DagSpec& Of>
Algorithm algorithm_for(std::vector<KnownAnswer> (*known_answers)(), u64 program_blocks = 0) {
    return {.name = Of.name,
            .block = [](const BlockHeader& block) { return block_job(Of, block); },
            .sample = [](const Workload& workload, u32 serial,
                         unsigned hit_bits) { return sample_job(Of, workload, serial, hit_bits); },
            .known_answers = known_answers,
            .has_dag = true,
            .program_blocks = program_blocks};
}

} // namespace sluice::dag
