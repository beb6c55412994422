// ProgPoW (EIP-1057), with the parameters in which its coins differ. It computes DAG items from the
// light cache as they are needed.
#pragma once

#include "reference/ethash.hpp"

namespace sluice::reference {

struct ProgpowParameters {
    u32 registers = 32;   ///< In each lane; at most 32.
    u32 cache_reads = 11; ///< In each round, as are the math operations.
    u32 math_operations = 18;
    /// A selector x means the operation that x + math_offset means in version 0.9.4.
    u32 math_offset = 0;
    /// The words that follow the header and the nonce in the first Keccak state, and those that end
    /// the second.
    std::array<u32, 15> first_padding{};
    std::array<u32, 9> last_padding{};
    /// Before version 0.9.4, the mix's seed was big-endian. The second state then held the header,
    /// that seed and the mix hash, and only seven words of padding.
    bool is_before_0_9_4 = false;
};

/// Returns the first 16 KiB of the dataset, which every hash reads at random.
std::vector<u32> progpow_cache(const LightDataset& dataset);

/// `period` is the block's number divided by the number of blocks that share a program.
ProofOfWork progpow(const ProgpowParameters& parameters, const LightDataset& dataset,
                    std::span<const u32> cache, u64 period, const Digest& header_hash, u64 nonce);

} // namespace sluice::reference
