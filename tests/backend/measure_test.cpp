// The benchmarks, the tuner and the self-test, on every back end.
#include "api/registry.hpp"
#include "kernel/variants.hpp"
#include "support/on_device.hpp"

#include <cmath>

namespace sluice::test {
namespace {

class Measure : public OnDevice {
protected:
    [[nodiscard]] MeasureOptions briefly() const {
        MeasureOptions options;
        options.devices = device().id;
        options.seconds = 0.02;
        return options;
    }
};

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

// This is what holds a new algorithm's kernels to its reference.
TEST_P(Measure, TheSelfTestPassesOnEveryVariant) {
    const bool compiles_slowly = device().backend == Backend::opencl && !device().is_gpu;
    for (const std::string& algorithm : algorithm_names(&Algorithm::sample)) {
        if (compiles_slowly && algorithm != "sha256d") {
            continue;
        }
        SelftestOptions options;
        options.devices = device().id;
        options.algorithm = algorithm;
        std::vector<std::string> tested;
        for (const Check& check : engine().selftest(options)) {
            EXPECT_EQ(check.failure, "") << algorithm << " " << check.variant;
            tested.push_back(check.variant);
        }
        EXPECT_THAT(tested, testing::IsSupersetOf(variants(algorithm)));
    }
}

// Each probe throws unless the device gives the answer that the host worked out.
TEST_P(Measure, EveryCeilingIsMeasuredOnCheckedWork) {
    const auto ceilings = engine().ceilings(briefly());
    const unsigned on_a_gpu = nvidia_architecture(device()) != 0 ? 15 : 12;
    EXPECT_EQ(ceilings.size(), device().backend == Backend::cpu ? 8 : on_a_gpu);
    for (const Ceiling& ceiling : ceilings) {
        EXPECT_GT(ceiling.rate, 0) << ceiling.name;
    }
}

TEST_P(Measure, TheArrayComesOutRightAtRaggedSizes) {
    for (const u64 elements : {1U, 3U, 4U, 1027U, (1U << 25U) + 5}) {
        const auto results = engine().add_to_array(elements, briefly());
        EXPECT_EQ(results.front().device, device().id);
        EXPECT_EQ(results.front().transfer_seconds.has_value(), device().id != "cpu");
        EXPECT_EQ(results.back().device, "cpu");
    }
}

TEST_P(Measure, ScalingGoesFromOneThreadToAllAndThenToTheCpu) {
    const auto points = engine().scaling(briefly());
    EXPECT_EQ(points.front().threads, 1U);
    EXPECT_EQ(points.back().device, "cpu");
    EXPECT_EQ(points.back().threads, engine().devices().devices.back().units);
    if (device().id != "cpu") {
        EXPECT_THAT(points, Contains(testing::Field(&ScalingPoint::threads, 20)));
    }
}

TEST_P(Measure, AnExplanationNamesItsCeilingsAndAgreesWithTheDriver) {
    MeasureOptions options = briefly();
    options.launch.use_tuning = false;
    options.launch.variant = device().backend == Backend::cpu ? "portable" : "plain";
    const Explanation explained = engine().explain(options).at(0);
    ASSERT_EQ(explained.limits.size(), 2U);
    const auto logic = std::ranges::find(explained.limits, "logic",
                                         [](const Limit& limit) { return limit.ceiling.name; });
    EXPECT_EQ(logic->demand, 1804);
    ASSERT_EQ(explained.occupancy.has_value(), device().backend == Backend::cuda);
    if (explained.occupancy) {
        // The default grid comes from the driver's count of resident blocks.
        EXPECT_EQ(explained.tuning.grid_size, 2 * explained.occupancy->full_grid());
    }
}

SLUICE_ON_EVERY_BACKEND(Measure);

} // namespace
} // namespace sluice::test
