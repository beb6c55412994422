#include "algorithm/md5/algorithm.hpp"

#include "algorithm/md5/rounds.kernel.h"
#include "family/puzzle/compression.hpp"
#include "reference/openssl_hash.hpp"

namespace sluice::md5 {

// NOLINTNEXTLINE(misc-use-internal-linkage): the CPU kernels name it too.
struct Hash {
    static constexpr char name[] = "md5";
    static constexpr const char* rounds_file = "algorithm/md5/rounds.kernel.h";
    static constexpr puzzle::BlockFormat blocks = puzzle::length_padded(16, false);
    static constexpr std::array<u32, 4> initial{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    static constexpr double block_cost = 0.25; ///< See Job::cost.
    /// The pipes of the hash's variant for NVIDIA. Every GPU also gets the variant "plain".
    static constexpr Pipes pipes = Pipes::multiplier;

    using Reference = reference::OpenSslHash<name, HASH_DIGEST_BYTES>;
    static constexpr const char* digest_of_abc =
        "900150983cd24fb0d6963f7d28e17f72"; ///< From RFC 1321.

    /// See Algorithm::helper_source.
    static std::vector<std::string> helper_source() {
        return {puzzle::length_padding_file(), puzzle::c_table("md5_sines", md5_sines),
                puzzle::c_file("algorithm/md5/helper.c")};
    }

    /// See HashSpec::tuning_space.
    static TuningSpace tuning_space(const DeviceInfo& /*device*/) {
        return {.revision = 0x5d1c0a7be93f4268};
    }

    /// Replaces `s` by the state after one block, apart from the final additions.
    static void count_operations(puzzle::OperationCount& count, puzzle::Values& s,
                                 const puzzle::Values& block) {
        for (int t = 0; t < MD5_STEPS; ++t) {
            const auto& input = block[static_cast<std::size_t>(md5_word_of(t))];
            const auto sum = count.sum({s[0], input, {}, count.logic({s[1], s[2], s[3]})});
            // NVIDIA rotates and adds in one instruction.
            s = {s[3], count.logic({sum, s[1]}), s[1], s[2]};
        }
    }
};

std::vector<Algorithm> algorithms() { return {puzzle::compression_algorithm<Hash>()}; }

} // namespace sluice::md5
