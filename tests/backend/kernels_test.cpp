// What can be learnt about every algorithm's GPU kernels without a GPU.
#include "api/registry.hpp"
#include "api/workload.hpp"
#include "backend/cuda/compiler.hpp"
#include "core/files.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"
#include "tune/choice.hpp"

namespace sluice::test {
namespace {

bool is_required(const char* tool) {
    return environment("SLUICE_REQUIRE").value_or("").find(tool) != std::string::npos;
}

class Kernels : public testing::TestWithParam<std::string> {};

TEST_P(Kernels, EveryCudaVariantCompilesWithoutSpills) {
    Workload workload;
    workload.version_rolling = GetParam() == "rolled";
    workload.algorithm = workload.version_rolling ? "sha256d" : GetParam();
    const JobPtr job = job_series(workload).make(0);
    const auto is_clean = testing::AllOf(HasSubstr(" 0 bytes spill stores"),
                                         Not(testing::ContainsRegex("[1-9][0-9]* bytes spill")),
                                         Not(HasSubstr("warning")));
    for (const int architecture : {75, 86, 90, 120}) {
        std::optional<cuda::Compiler> compiler;
        try {
            compiler.emplace(architecture, 13);
        } catch (const DeviceError& error) {
            ASSERT_FALSE(is_required("nvrtc")) << error.what();
            GTEST_SKIP() << error.what();
        }
        DeviceInfo card;
        card.backend = Backend::cuda;
        card.is_gpu = true;
        card.architecture = format("sm_{}", architecture);
        card.max_block_size = 1024;
        card.max_buffer_bytes = ~u64{0};
        card.units = 1;
        card.shared_bytes = architecture == 90 ? 227 * 1024 : 64 * 1024;
        const TuningSpace space = job->tuning_space(card);
        Tuning tuning = default_tuning(space, card);
        for (const std::string& variant : space.variants) {
            tuning.variant = variant;
            const Plan plan = job->plan(0, card, tuning);
            EXPECT_THAT(compiler->compile(plan.kernel.source, 0).log, is_clean)
                << variant << " on " << card.architecture;
        }
        for (const Dataset& dataset : job->plan(0, card, tuning).datasets) {
            if (dataset.recipe) {
                EXPECT_THAT(compiler->compile(dataset.recipe->kernel.source, 0).log, is_clean);
            }
        }
    }
}

std::vector<std::string> kernel_names() {
    std::vector<std::string> names = algorithm_names(&Algorithm::sample);
    names.emplace_back("rolled");
    return names;
}

INSTANTIATE_TEST_SUITE_P(Of, Kernels, testing::ValuesIn(kernel_names()),
                         [](const auto& instance) { return instance.param.substr(0, instance.param.find('-')); });

/// Expects a search to find hits on Oclgrind's simulator, which has nothing to report.
void expect_clean_on_oclgrind(const std::string& search) {
    const std::string driver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
    if (!std::filesystem::exists(driver)) {
        ASSERT_FALSE(is_required("oclgrind"));
        GTEST_SKIP() << "oclgrind is not installed";
    }
    const ScratchCache cache;
    const Outcome outcome = shell(format("OCL_ICD_VENDORS={} OCLGRIND_DATA_RACES=1 "
                                         "OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -DINLINE=static' "
                                         "sluice {} -d opencl:0 --all",
                                         driver, search));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::MatchesRegex("[0-9]+ hits in [^\n]*\n"));
}

TEST(Oclgrind, FindsNoRaceOrStrayAccessInSha256) {
    expect_clean_on_oclgrind(
        "solve --block-size 4 --grid-size 2 --nonce alphabet:ab:4 --zero-bits 1 "
        "--prefix " +
        std::string(63, 'x') + " --suffix " + std::string(70, 'y'));
}

TEST(Oclgrind, FindsNoRaceOrStrayAccessInHeavycoinsQueue) {
    expect_clean_on_oclgrind(format("scan -a heavy --header {0:0168} --target {1:f>64} --count 5 "
                                    "--block-size 2 --grid-size 1",
                                    0, ""));
}

TEST(Nvrtc, ACardNewerThanTheCompilerGetsPtx) {
    const cuda::NvrtcVersion version{12, 4, {50, 75, 90}};
    EXPECT_EQ(version.target_for(90, 12), "sm_90");
    EXPECT_EQ(version.target_for(120, 13), "compute_90");
    EXPECT_EQ(version.target_for(35, 12), "");
    EXPECT_EQ(version.target_for(90, 11), "");
}

} // namespace
} // namespace sluice::test
