#include "reference/fishhash.hpp"

#include "reference/blake3.hpp"
#include "util/bytes.hpp"

namespace sluice::reference {

ProofOfWork fishhash(const LightDataset& dataset, std::span<const u8> header) {
    const Blake3::Output seed = Blake3().update(header).extended();
    auto mix = std::bit_cast<std::array<u32, 32>>(std::array{seed, seed});
    const auto page_of = [&](u32 choice) {
        return dataset.items(static_cast<u32>(2 * (choice % (dataset.bytes / 128))), 2);
    };
    const auto join = [](u32 low, u32 high) { return (u64{high} << 32U) | low; };
    for (unsigned step = 0; step < 32; ++step) {
        const std::vector<u32> a = page_of(mix[0]);
        const std::vector<u32> b = page_of(mix[4]);
        const std::vector<u32> c = page_of(mix[8]);
        for (std::size_t w = 0; w < mix.size(); w += 2) {
            const u64 factor = join(fnv(mix[w], b[w]), fnv(mix[w + 1], b[w + 1]));
            const u64 result =
                (join(a[w], a[w + 1]) * factor) + join(mix[w] ^ c[w], mix[w + 1] ^ c[w + 1]);
            mix[w] = static_cast<u32>(result);
            mix[w + 1] = static_cast<u32>(result >> 32U);
        }
    }
    const Digest mix_hash = compressed_mix(mix);
    return {mix_hash, Blake3().update(memory_of(seed)).update(mix_hash).digest()};
}

} // namespace sluice::reference
