#include "algorithm/blake2b/algorithm.hpp"

#include "algorithm/blake2b/rounds.kernel.h"
#include "family/puzzle/blake_operations.hpp"
#include "family/puzzle/compression.hpp"
#include "reference/blake2b.hpp"

namespace sluice::blake2b {
namespace {

puzzle::Block block_with_counter(const puzzle::MessageText& text, u64 number) {
    const u64 end = std::min(text.size(), (number + 1) * text.format->bytes());
    puzzle::Block block = text.unpadded_block(number);
    block.parameters = {static_cast<u32>(end), end == text.size() ? 1U : 0U};
    return block;
}

} // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the CPU kernels name it too.
struct Hash {
    static constexpr const char* name = "blake2b-256";
    static constexpr const char* rounds_file = "algorithm/blake2b/rounds.kernel.h";
    static constexpr puzzle::BlockFormat blocks{32, false, puzzle::count_unpadded_blocks,
                                                block_with_counter};
    static constexpr std::array initial = [] {
        std::array parts = puzzle::parts_of(sha512_initial);
        parts[0] ^= 0x01010000U | HASH_DIGEST_BYTES; // There is no key and no tree.
        return parts;
    }();
    static constexpr double block_cost = 1.6;
    static constexpr Pipes pipes = Pipes::multiplier;

    using Reference = reference::Blake2b256;
    /// Python's hashlib gives this digest, as RFC 7693 has none of this size.
    static constexpr const char* digest_of_abc =
        "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319";

    static std::vector<std::string> helper_source() {
        return {puzzle::c_table("sha512_initial", sha512_initial),
                puzzle::c_table("blake_orders", blake_orders),
                puzzle::c_file("algorithm/blake2b/helper.c")};
    }

    static TuningSpace tuning_space(const DeviceInfo& /*device*/) {
        return {.revision = 0x68b3e0f51ac9d724, .block_sizes = {128, 256, 64}};
    }

    /// On a GPU, the rotation by 32 bits only renames two registers.
    static void count_operations(puzzle::OperationCount& count, puzzle::Values& state,
                                 const puzzle::Values& block) {
        const Demand on_alu{.logic = 2};
        const bool multiplies = count.uses(Pipes::multiplier);
        const Demand by_16 = multiplies ? Demand{.arithmetic = 4} : on_alu;
        const Demand by_24 = multiplies ? Demand{.logic = 1, .arithmetic = 2} : on_alu; // The mean.
        puzzle::count_blake_operations(
            count, state, block, BLAKE2B_ROUNDS, blake_sigma,
            {count.uses(Pipes::alu) ? Demand{} : on_alu, by_24, by_16, on_alu});
    }
};

std::vector<Algorithm> algorithms() { return {puzzle::compression_algorithm<Hash>()}; }

} // namespace sluice::blake2b
