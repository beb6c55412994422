// Ethash, as Ethereum's execution specification describes it. It computes DAG items from the light
// cache as they are needed.
#pragma once

#include "reference/keccak.hpp"

#include <string_view>

namespace sluice::reference {

/// The number of blocks in an epoch.
inline constexpr u64 ethash_epoch_blocks = 30'000;
/// From this block on, Etchash's epochs are twice as long and use every second seed.
inline constexpr u64 first_etchash_block = 11'700'000;

/// 64 bytes of the light cache or of the dataset, as little-endian words.
using DagItem = std::array<u32, 16>;

struct EthashSizes {
    u64 cache_bytes = 0;
    u64 dataset_bytes = 0;

    /// `base_bytes` is the limit on the dataset's size in epoch 0.
    static EthashSizes of_epoch(u64 epoch, u64 base_bytes = u64{1} << 30U);
    /// Returns the largest sizes within these limits that hold a prime number of cache items and of
    /// DAG pages.
    static EthashSizes at_most(u64 cache_bytes, u64 dataset_bytes);
};

inline u32 fnv(u32 a, u32 b) { return (a * 0x01000193) ^ b; }

/// Returns the mix hash of a mix of 32 words: each of its words is the FNV of four.
Digest compressed_mix(const std::array<u32, 32>& mix);

Digest ethash_seed(u64 epoch);

/// Computes the light cache. Each item takes four Keccak permutations, and none can run in
/// parallel.
std::string make_light_cache(const Digest& seed, u64 cache_bytes);

/// A dataset whose items are computed when they are asked for.
struct LightDataset {
    std::string_view cache;
    u64 bytes = 0;
    u32 parents = 256; ///< The number of cache items that are mixed into each item.

    /// Returns `count` items as words, starting with item `first`.
    [[nodiscard]] std::vector<u32> items(u32 first, u32 count) const;
};

struct ProofOfWork {
    Digest mix_hash;
    Digest final_hash;
};

ProofOfWork ethash(const LightDataset& dataset, const Digest& header_hash, u64 nonce);

} // namespace sluice::reference
