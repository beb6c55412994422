#include "reference/ethash.hpp"

#include "util/bytes.hpp"

namespace sluice::reference {
namespace {

constexpr u64 item_bytes = sizeof(DagItem);
constexpr u64 page_bytes = 2 * item_bytes;
constexpr unsigned cache_rounds = 3;
constexpr u32 accesses = 64;

bool is_prime(u64 number) {
    for (u64 divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return true;
}

u64 largest_prime_multiple(u64 unit, u64 limit) {
    u64 count = limit / unit;
    while (!is_prime(count)) {
        --count;
    }
    return count * unit;
}

DagItem hashed(const DagItem& item) {
    return std::bit_cast<DagItem>(keccak512(std::bit_cast<Digest512>(item)));
}

DagItem item_of(std::string_view cache, u64 index) {
    DagItem item;
    std::memcpy(item.data(), &cache[index * item_bytes], item_bytes);
    return item;
}

} // namespace

EthashSizes EthashSizes::of_epoch(u64 epoch, u64 base_bytes) {
    return at_most((u64{1} << 24U) + (epoch << 17U), base_bytes + (epoch << 23U));
}

EthashSizes EthashSizes::at_most(u64 cache_bytes, u64 dataset_bytes) {
    return {largest_prime_multiple(item_bytes, cache_bytes),
            largest_prime_multiple(page_bytes, dataset_bytes)};
}

Digest compressed_mix(const std::array<u32, 32>& mix) {
    std::array<u32, 8> compressed{};
    for (std::size_t w = 0; w < mix.size(); w += 4) {
        compressed[w / 4] = fnv(fnv(fnv(mix[w], mix[w + 1]), mix[w + 2]), mix[w + 3]);
    }
    return std::bit_cast<Digest>(compressed);
}

Digest ethash_seed(u64 epoch) {
    Digest seed{};
    for (u64 i = 0; i < epoch; ++i) {
        seed = keccak256(seed);
    }
    return seed;
}

std::string make_light_cache(const Digest& seed, u64 cache_bytes) {
    const u64 count = cache_bytes / item_bytes;
    std::string cache(cache_bytes, '\0');
    // The previous item. At the start of a round, that is the cache's last item.
    DagItem last{};
    const auto store = [&](u64 index) {
        std::memcpy(&cache[index * item_bytes], &last, item_bytes);
    };
    for (u64 i = 0; i < count; ++i) {
        last = i == 0 ? std::bit_cast<DagItem>(keccak512(seed)) : hashed(last);
        store(i);
    }
    for (unsigned round = 0; round < cache_rounds; ++round) {
        for (u64 i = 0; i < count; ++i) {
            const DagItem other = item_of(cache, item_of(cache, i)[0] % count);
            __builtin_prefetch(&cache[item_of(cache, (i + 1) % count)[0] % count * item_bytes]);
            for (std::size_t w = 0; w < last.size(); ++w) {
                last[w] ^= other[w];
            }
            last = hashed(last);
            store(i);
        }
    }
    return cache;
}

std::vector<u32> LightDataset::items(u32 first, u32 count) const {
    const auto cache_items = static_cast<u32>(cache.size() / item_bytes);
    std::vector<DagItem> mixes(count);
    for (u32 i = 0; i < count; ++i) {
        mixes[i] = item_of(cache, (first + i) % cache_items);
        mixes[i][0] ^= first + i;
        mixes[i] = hashed(mixes[i]);
    }
    // The items advance together, so that their reads from the cache overlap.
    for (u32 j = 0; j < parents; ++j) {
        for (u32 i = 0; i < count; ++i) {
            DagItem& mix = mixes[i];
            const DagItem parent = item_of(cache, fnv((first + i) ^ j, mix[j % 16]) % cache_items);
            for (std::size_t w = 0; w < mix.size(); ++w) {
                mix[w] = fnv(mix[w], parent[w]);
            }
        }
    }
    std::vector<u32> words;
    for (const DagItem& mix : mixes) {
        const DagItem item = hashed(mix);
        words.insert(words.end(), item.begin(), item.end());
    }
    return words;
}

ProofOfWork ethash(const LightDataset& dataset, const Digest& header_hash, u64 nonce) {
    Bytes message(header_hash.begin(), header_hash.end());
    append(message, memory_of(nonce));
    const auto seed = std::bit_cast<DagItem>(keccak512(message));

    std::array<u32, 32> mix{};
    for (std::size_t w = 0; w < mix.size(); ++w) {
        mix[w] = seed[w % seed.size()];
    }
    for (u32 i = 0; i < accesses; ++i) {
        const u64 page = fnv(i ^ seed[0], mix[i % mix.size()]) % (dataset.bytes / page_bytes);
        const std::vector<u32> words = dataset.items(static_cast<u32>(2 * page), 2);
        for (std::size_t w = 0; w < mix.size(); ++w) {
            mix[w] = fnv(mix[w], words[w]);
        }
    }
    const Digest mix_hash = compressed_mix(mix);
    message = memory_of(seed);
    append(message, mix_hash);
    return {mix_hash, keccak256(message)};
}

} // namespace sluice::reference
