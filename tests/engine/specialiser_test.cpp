// A search starts on a general kernel, and goes over to a specialised one once that has compiled.
#include "api/registry.hpp"
#include "core/rule.hpp"
#include "engine/search.hpp"
#include "engine/specialiser.hpp"
#include "support/checks.hpp"
#include "support/cue.hpp"
#include "support/scripted.hpp"
#include "tune/choice.hpp"
#include "util/bytes.hpp"

#include <future>

namespace sluice::test {
namespace {

/// Plans a puzzle with a decimal nonce as a worker would.
PlannedJob decimal_plan(const Device& device, const std::string& prefix, u64 index) {
    const JobPtr job = find_algorithm("hash", "sha256", &Algorithm::puzzle)
                           .puzzle({"sha256", to_bytes(prefix), {}, "decimal", {}}, {});
    const Tuning tuning = default_tuning(job->tuning_space(device.info()), device.info());
    return {job, tuning, job->plan(index, device.info(), tuning)};
}

TEST(Specialising, MessagesOfAnyLengthShareOneGeneralKernel) {
    const auto device = scripted_device("gpu");
    const Kernel for_short_nonces = decimal_plan(*device, "", 0).plan.kernel;
    for (std::size_t length = 0; length < 130; ++length) {
        const Plan plan = decimal_plan(*device, std::string(length, 'x'), carry).plan;
        EXPECT_EQ(plan.general_kernel.value_or(Kernel{}).source, for_short_nonces.source) << length;
        EXPECT_NE(plan.kernel.source, for_short_nonces.source) << length;
    }
}

TEST(Specialising, TheSearchGoesOnWhileItsKernelCompilesAndThenUsesIt) {
    Cue batches_while_compiling;
    std::atomic<bool> is_compiling = false;
    std::atomic<bool> has_switched = false;
    Script script;
    script.on_compile = [&](const Kernel&, const std::stop_token&) {
        is_compiling = true;
        batches_while_compiling.wait();
    };
    script.on_batch = [&](const Batch& batch, ReportedHits&) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        if (is_compiling.exchange(false)) {
            EXPECT_EQ(batch.kernel, "general");
            batches_while_compiling.give();
        }
        has_switched = has_switched || (batch.kernel == "only" && !batch.is_self_test);
    };
    SearchOptions options;
    options.launch.intensity = 10;
    options.should_stop = [&] { return has_switched.load(); };
    const Result result = run_search(scripted_workers({script}),
                                     {listed_job({}, 333), {0, all_indices}, Goal::all}, options);
    EXPECT_TRUE(has_switched);
    EXPECT_EQ(indices_of(result.hits),
              passing({0, result.searched}, [](u64 index) { return index % 333 == 0; }));
}

TEST(Specialising, AShortSearchCompilesNothing) {
    Script script;
    script.on_compile = [](const Kernel&, const std::stop_token&) { ADD_FAILURE(); };
    const auto device = scripted_device("gpu", script);
    Specialiser specialiser(*device);
    specialiser.begin(true);
    PlannedJob planned = decimal_plan(*device, "x", carry);
    specialiser.choose_kernel(planned);
    specialiser.record_batch(planned, {carry, 1}, 0.9 * Specialiser::seconds_before_compiling);
    EXPECT_TRUE(Specialiser::runs_general_kernel(planned.plan));
    EXPECT_FALSE(specialiser.should_switch(planned));
}

// The nonces of ten digits will end in a second, which is too soon for a kernel of their own.
TEST(Specialising, TheKernelForTheNextDigitIsCompiledAheadAndCancelledAtTheEnd) {
    std::promise<std::string> compiled;
    Script script;
    script.on_compile = [&](const Kernel& kernel, const std::stop_token& stop) {
        compiled.set_value(kernel.source);
        while (!stop.stop_requested()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    };
    const auto device = scripted_device("gpu", script);
    PlannedJob ten_digits = decimal_plan(*device, "xx", 9'999'999'999);
    const PlannedJob eleven_digits = decimal_plan(*device, "xx", 10'000'000'000);
    ASSERT_NE(ten_digits.plan.kernel.source, eleven_digits.plan.kernel.source);

    Specialiser specialiser(*device);
    specialiser.begin(true);
    specialiser.choose_kernel(ten_digits);
    specialiser.record_batch(ten_digits, {8'000'000'000, 1'000'000'000}, 1);
    EXPECT_EQ(compiled.get_future().get(), eleven_digits.plan.kernel.source);
}

TEST(Specialising, ABenchmarkNeverRunsTheGeneralKernel) {
    Script script;
    script.on_compile = [](const Kernel&, const std::stop_token&) { ADD_FAILURE(); };
    const auto device = scripted_device("gpu", script);
    Specialiser specialiser(*device);
    specialiser.begin(false);
    PlannedJob planned = decimal_plan(*device, "x", carry);
    specialiser.choose_kernel(planned);
    specialiser.record_batch(planned, {carry, 1}, 1);
    EXPECT_FALSE(Specialiser::runs_general_kernel(planned.plan));
}

} // namespace
} // namespace sluice::test
