#include "algorithm/blake3/algorithm.hpp"

#include "algorithm/blake3/rounds.kernel.h"
#include "algorithm/blake3/tree.hpp"
#include "family/puzzle/blake_operations.hpp"
#include "family/puzzle/compression.hpp"
#include "reference/blake3.hpp"

namespace sluice::blake3 {

// NOLINTNEXTLINE(misc-use-internal-linkage): the CPU kernels name it too.
struct Hash {
    static constexpr const char* name = "blake3";
    static constexpr const char* rounds_file = "algorithm/blake3/rounds.kernel.h";
    static constexpr puzzle::BlockFormat blocks{16, false, count_blocks_to_root, block_to_root};
    static constexpr std::span<const u32> initial = sha256_initial;
    static constexpr double block_cost = 0.45;
    static constexpr Pipes pipes = Pipes::multiplier;

    using Reference = reference::Blake3;
    /// The BLAKE3 team's package for Python gives this digest.
    static constexpr const char* digest_of_abc =
        "6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85";

    static std::vector<std::string> helper_source() {
        return {puzzle::c_table("sha256_initial", sha256_initial),
                puzzle::c_file("algorithm/blake3/helper.c")};
    }

    static TuningSpace tuning_space(const DeviceInfo& /*device*/) {
        return {.revision = 0x2c97a4e18d650fb3};
    }

    static void count_operations(puzzle::OperationCount& count, puzzle::Values& state,
                                 const puzzle::Values& block) {
        const Demand on_alu{.logic = 1};
        puzzle::count_blake_operations(count, state, block, BLAKE3_ROUNDS, blake3_word_of,
                                       {on_alu, on_alu, on_alu, on_alu});
    }
};

std::vector<Algorithm> algorithms() { return {puzzle::compression_algorithm<Hash>()}; }

} // namespace sluice::blake3
