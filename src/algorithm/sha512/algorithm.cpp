#include "algorithm/sha512/algorithm.hpp"

#include "algorithm/sha512/rounds.kernel.h"
#include "family/puzzle/compression.hpp"
#include "kernel/blake_rounds.kernel.h"
#include "reference/openssl_hash.hpp"

namespace sluice::sha512 {

// NOLINTNEXTLINE(misc-use-internal-linkage): the CPU kernels name it too.
struct Hash {
    static constexpr char name[] = "sha512";
    static constexpr const char* rounds_file = "algorithm/sha512/rounds.kernel.h";
    static constexpr puzzle::BlockFormat blocks = puzzle::length_padded(32, true);
    static constexpr std::array initial = puzzle::parts_of(sha512_initial);
    static constexpr double block_cost = 3;
    static constexpr Pipes pipes = Pipes::fp64;

    using Reference = reference::OpenSslHash<name, HASH_DIGEST_BYTES>;
    /// This example comes from FIPS 180-4.
    static constexpr const char* digest_of_abc =
        "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
        "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f";

    static std::vector<std::string> helper_source() {
        return {puzzle::length_padding_file(), puzzle::c_table("sha512_initial", sha512_initial),
                puzzle::c_table("sha512_k", sha512_k), puzzle::c_file("algorithm/sha512/helper.c")};
    }

    static TuningSpace tuning_space(const DeviceInfo& /*device*/) {
        return {.revision = 0x1f84c6d2b07e5a39, .block_sizes = {128, 256, 64}};
    }

    static void count_operations(puzzle::OperationCount& count, puzzle::Values& s,
                                 puzzle::Values w) {
        // Each sigma function has three shifts and an XOR. `movable` of them can leave the ALU.
        const auto sigma = [&](const puzzle::OperationCount::Value& x, double movable) {
            const double moved = count.uses(Pipes::fp64) ? movable : 0;
            return count.apply({.logic = 2 * (4 - moved), .arithmetic = moved, .fp64 = 2 * moved},
                               {x});
        };
        for (std::size_t t = 0; t < SHA512_ROUNDS; ++t) {
            if (t >= 16) {
                w.push_back(
                    count.sum({w[t - 16], sigma(w[t - 15], 1), w[t - 7], sigma(w[t - 2], 3)}));
            }
            const auto first =
                count.sum({s[7], w[t], {}, count.logic({s[4], s[5], s[6]}), sigma(s[4], 2)});
            const auto a = count.sum({first, count.logic({s[0], s[1], s[2]}), sigma(s[0], 0)});
            s = {a, s[0], s[1], s[2], count.sum({s[3], first}), s[4], s[5], s[6]};
        }
    }
};

std::vector<Algorithm> algorithms() { return {puzzle::compression_algorithm<Hash>()}; }

} // namespace sluice::sha512
