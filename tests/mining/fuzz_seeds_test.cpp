// The pool fuzzer explores only what lies near its seeds, so they must reach deep into each codec.
#include "fuzz/pool_dialects.hpp"
#include "platform/files.hpp"
#include "support/checks.hpp"

namespace sluice::test {
namespace {

/// The seeds of the pool fuzzer, with each \n turned into a line end as scripts/fuzz does.
std::vector<std::string> pool_seeds() {
    constexpr std::string_view prefix = "pool ";
    const std::string file = read_file(SLUICE_FUZZ_SEEDS, 1U << 20U);
    std::vector<std::string> seeds;
    for (const std::string_view line : split(file, '\n')) {
        if (line.starts_with(prefix)) {
            std::string& seed = seeds.emplace_back(line.substr(prefix.size()));
            for (std::size_t at = 0; (at = seed.find("\\n", at)) != std::string::npos;) {
                seed.replace(at, 2, "\n");
            }
        }
    }
    return seeds;
}

TEST(PoolFuzzSeeds, SubmitAShareAndGetItsAnswerInEveryDialect) {
    const std::vector<std::string> seeds = pool_seeds();
    for (const fuzz::PoolDialect& dialect : fuzz::pool_dialects()) {
        fuzz::PoolCoverage total;
        for (const std::string& seed : seeds) {
            const fuzz::PoolCoverage coverage = fuzz::play_pool(dialect, seed);
            total.shares_sent += coverage.shares_sent;
            total.shares_answered += coverage.shares_answered;
        }
        EXPECT_GT(total.shares_sent, 0U) << dialect.coin->algorithm;
        EXPECT_GT(total.shares_answered, 0U) << dialect.coin->algorithm;
    }
}

} // namespace
} // namespace sluice::test
