// The benchmark and the self-test, on every back end.
#include "support/on_device.hpp"

#include <cmath>

namespace sluice::test {
namespace {

class Measure : public OnDevice {};

TEST_P(Measure, ABenchmarkFindsTheHitsThatItsWorkShouldGive) {
    BenchOptions options;
    options.devices = device().id;
    options.trials = 2;
    options.seconds = 0.5;
    const auto results = engine().bench(options);
    ASSERT_EQ(results.size(), 1U);
    const BenchResult& result = results.front();
    EXPECT_EQ(result.device, device().id);
    EXPECT_GT(result.rate.min, 0);
    EXPECT_LE(result.rate.min, result.rate.max);
    EXPECT_NEAR(static_cast<double>(result.hits), result.expected_hits,
                3 + (6 * std::sqrt(result.expected_hits)));
}

TEST_P(Measure, TheSelfTestPassesOnEveryVariant) {
    SelftestOptions options;
    options.devices = device().id;
    options.algorithm = "sha256d";
    std::vector<std::string> tested;
    for (const Check& check : engine().selftest(options)) {
        EXPECT_EQ(check.failure, "") << check.variant;
        tested.push_back(check.variant);
    }
    EXPECT_THAT(tested, testing::IsSupersetOf(variants("sha256d")));
}

SLUICE_ON_EVERY_BACKEND(Measure);

} // namespace
} // namespace sluice::test
