// Checks every algorithm's CUDA kernels in the ways that need no GPU.
#include "api/registry.hpp"
#include "api/workload.hpp"
#include "backend/cuda/compiler.hpp"
#include "function/algorithm.hpp"
#include "platform/environment.hpp"
#include "support/cubin.hpp"
#include "support/on_device.hpp"
#include "tune/choice.hpp"
#include "util/input_file.hpp"

#include <fstream>

namespace sluice::test {
namespace {

constexpr const char* sbox_rounds = R"(
static const u8 table[256] = {7, 1, 4};
bool test(u64 index, const u8* data) {
    u32 x = data[0];
    for (int i = 0; i < 64; i++) x ^= table[x ^ (u8)(index >> (56 - i % 8 * 8))];
    return x == 1;
})";

DeviceInfo card_of(int architecture, u64 shared_kib) {
    DeviceInfo card;
    card.backend = Backend::cuda;
    card.is_gpu = true;
    card.architecture = format("sm_{}", architecture);
    card.max_block_size = 1024;
    card.max_buffer_bytes = ~u64{0};
    card.units = 1;
    card.shared_bytes = shared_kib * 1024;
    if (architecture == 90) {
        card.features = {"fast-fp64"};
    }
    return card;
}

class Nvrtc : public testing::Test {
protected:
    void SetUp() override {
        try {
            static_cast<void>(cuda::Compiler(90, 13));
        } catch (const DeviceError& error) {
            ASSERT_FALSE(is_required("nvrtc")) << error.what();
            GTEST_SKIP() << error.what();
        }
    }
};

/// The parameter is an algorithm, "rolled" for SHA-256d with version rolling, or "function".
class Kernels : public Nvrtc, public testing::WithParamInterface<std::string> {
protected:
    static JobPtr sample() {
        Workload workload;
        workload.version_rolling = GetParam() == "rolled";
        workload.algorithm = workload.version_rolling ? "sha256d" : GetParam();
        if (GetParam() == "function") {
            workload.function = Function{.source = sbox_rounds, .data = Bytes(1)};
        }
        return job_series(workload).make(0);
    }
};

TEST_P(Kernels, EveryCudaVariantCompilesWithoutSpills) {
    const JobPtr job = sample();
    const auto is_clean = testing::AllOf(HasSubstr(" 0 bytes spill stores"),
                                         Not(testing::ContainsRegex("[1-9][0-9]* bytes spill")),
                                         Not(HasSubstr("warning")));
    for (const int architecture : {75, 86, 90, 120}) {
        const cuda::Compiler compiler(architecture, 13);
        const DeviceInfo card = card_of(architecture, architecture == 90 ? 227 : 64);
        const TuningSpace space = job->tuning_space(card);
        Tuning tuning = default_tuning(space, card);
        for (const std::string& variant : space.variants) {
            tuning.variant = variant;
            const Plan plan = job->plan(0, card, tuning);
            EXPECT_THAT(compiler.compile(plan.kernel.source, 0).log, is_clean)
                << variant << " on " << card.architecture;
            if (plan.general_kernel && variant == space.variants.front()) {
                EXPECT_THAT(compiler.compile(plan.general_kernel->source, 0).log, is_clean);
            }
        }
        for (const Dataset& dataset : job->plan(0, card, tuning).datasets) {
            if (dataset.builder) {
                EXPECT_THAT(compiler.compile(dataset.builder->kernel.source, 0).log, is_clean);
            }
        }
    }
}

TEST_P(Kernels, EveryVariantOnOfferFitsInTheCardsSharedMemory) {
    const JobPtr job = sample();
    for (const u64 kib : {32U, 48U, 64U, 99U, 163U, 227U}) {
        const DeviceInfo card = card_of(75, kib);
        const TuningSpace space = job->tuning_space(card);
        Tuning tuning = default_tuning(space, card);
        for (const std::string& variant : space.variants) {
            tuning.variant = variant;
            EXPECT_LE(job->plan(0, card, tuning).kernel.shared_bytes, card.shared_bytes) << variant;
        }
    }
}

// Each budget is the kernel's measured size plus about 1%. Raise one only if a benchmark shows that
// the larger kernel is no slower.
TEST_P(Kernels, TheDefaultStaysWithinItsBudgetOnSm90) {
    const std::map<std::string, KernelSize> budgets{
        {"sha256", {2280, 1325, 0, 60, 120}},    {"sha256d", {4070, 2445, 0, 85, 128}},
        {"sha1", {1760, 1120, 0, 50, 128}},      {"keccak256", {2385, 1475, 20, 55, 128}},
        {"heavy", {4570, 2640, 10, 250, 64}},    {"ethash", {1100, 620, 0, 40, 72}},
        {"etchash", {1100, 620, 0, 40, 72}},     {"kawpow", {1290, 660, 30, 20, 64}},
        {"rc4", {2890, 1140, 850, 40, 32}},      {"aes-128", {1580, 580, 230, 140, 56}},
        {"rolled", {3280, 2135, 0, 35, 128}},    {"function", {430, 180, 66, 5, 32, 1}},
        {"md5", {2135, 945, 0, 50, 40}},         {"sha512", {4620, 2830, 0, 360, 104}},
        {"blake3", {2125, 1215, 0, 70, 64}},     {"blake2b-256", {5400, 3560, 0, 110, 128}},
        {"sha3-256", {2350, 1455, 20, 55, 128}}, {"create2", {2230, 1460, 25, 65, 128}},
        {"firopow", {1280, 660, 30, 20, 64}},    {"progpowz", {1310, 675, 30, 30, 64}},
        {"meowpow", {1350, 690, 30, 10, 56}},    {"evrprogpow", {1285, 660, 30, 20, 64}},
        {"autolykos2", {7220, 5690, 0, 45, 64}}, {"fishhash", {2515, 1740, 0, 30, 64}},
        {"create3", {2805, 1845, 35, 65, 128}},
    };
    const cuda::Compiler compiler(90, 13);
    if (compiler.version().major != 13 || compiler.version().minor != 0) {
        ASSERT_FALSE(is_required("nvrtc")) << "the budgets are for NVRTC 13.0";
        GTEST_SKIP() << "the budgets are for NVRTC 13.0";
    }
    const JobPtr job = sample();
    const DeviceInfo card = card_of(90, 227);
    const Tuning tuning = default_tuning(job->tuning_space(card), card);
    const KernelSize size =
        size_of(compiler.compile(job->plan(0, card, tuning).kernel.source, tuning.register_cap));
    ASSERT_TRUE(budgets.contains(GetParam())) << format(
        "give it a budget; its size is {{{}, {}, {}, {}, {}, {}}}", size.instructions, size.on_alu,
        size.on_shared_memory, size.slow_multiplies, size.registers, size.yields);
    const KernelSize& budget = budgets.at(GetParam());
    EXPECT_LE(size.instructions, budget.instructions);
    EXPECT_LE(size.on_alu, budget.on_alu);
    EXPECT_LE(size.on_shared_memory, budget.on_shared_memory);
    EXPECT_LE(size.slow_multiplies, budget.slow_multiplies);
    EXPECT_EQ(size.yields, budget.yields);
    EXPECT_LE(size.registers, budget.registers);
    EXPECT_GE(size.on_alu, budget.on_alu * 9 / 10) << "the budget is too loose to guard anything";
}

std::vector<std::string> kernel_names() {
    std::vector<std::string> names = algorithm_names(&Algorithm::sample);
    names.insert(names.end(), {"rolled", "function"});
    return names;
}

INSTANTIATE_TEST_SUITE_P(Of, Kernels, testing::ValuesIn(kernel_names()), [](const auto& instance) {
    std::string name = instance.param;
    std::erase(name, '-');
    return name;
});

std::vector<std::string> variants_on(const DeviceInfo& card, const std::string& algorithm) {
    Workload workload;
    workload.algorithm = algorithm;
    return job_series(workload).make(0)->tuning_space(card).variants;
}

TEST(DefaultVariants, FollowTheCardsProperties) {
    EXPECT_THAT(variants_on(card_of(90, 227), "sha256d"), ElementsAre("fp64", "imad", "plain"));
    EXPECT_THAT(variants_on(card_of(89, 99), "sha256d"), ElementsAre("imad", "plain"));
    EXPECT_THAT(variants_on(card_of(89, 99), "keccak256"), ElementsAre("sliced", "plain"));
    EXPECT_THAT(variants_on(card_of(75, 64), "keccak256"), ElementsAre("plain", "sliced"));

    DeviceInfo amd = card_of(90, 64);
    amd.backend = Backend::opencl;
    amd.architecture = "gfx90a";
    EXPECT_THAT(variants_on(amd, "sha256d"), ElementsAre("plain"));
    EXPECT_THAT(variants_on(amd, "keccak256"), ElementsAre("plain"));
}

TEST(DefaultVariants, ABlockThatSplitsAWarpCannotRunTheSlicedOne) {
    const DeviceInfo card = card_of(90, 227);
    Workload workload;
    workload.algorithm = "keccak256";
    const TuningSpace space = job_series(workload).make(0)->tuning_space(card);
    LaunchOptions options;
    options.block_size = 33;
    const auto choose = [&] {
        return with_overrides(default_tuning(space, card), options, space, card);
    };
    EXPECT_EQ(choose().variant, "plain");
    options.variant = "sliced";
    EXPECT_THAT(error_of(choose), HasSubstr("needs a multiple of 32 threads, not 33"));
}

JobPtr job_of_function(const std::string& source) {
    Workload workload;
    workload.function = Function{.source = source, .data = Bytes(1)};
    return job_series(workload).make(0);
}

TEST(DefaultBlocks, AFunctionWithLargeTablesGetsLargeBlocksOnlyUnderCuda) {
    const JobPtr job = job_of_function(R"(
        static const u32 a[256] = {7, 1 << 20}, b[256] = {1 << 24, 4};
        bool test(u64 i) { return a[i & 255] == b[i >> 8 & 255]; })");
    DeviceInfo card = card_of(90, 227);
    EXPECT_EQ(default_tuning(job->tuning_space(card), card).block_size, 512U);
    card.backend = Backend::opencl;
    EXPECT_EQ(default_tuning(job->tuning_space(card), card).block_size, 256U);
}

TEST(DefaultVariants, AFunctionOfManyLookupsIsNotVectorised) {
    const auto variant_of = [](const char* source) {
        DeviceInfo cpu;
        cpu.backend = Backend::cpu;
        return job_of_function(source)->tuning_space(cpu).variants.front();
    };
    EXPECT_EQ(variant_of(sbox_rounds), "unrolled");
    EXPECT_EQ(variant_of("bool test(u64 i) { return (u32)i * 77 >> 3 == 5; }"), "vector");
}

JobPtr job_of_example(const char* path, const std::function<void(Function&)>& set_goal) {
    Function function;
    function.name = format("{}/{}", SLUICE_SOURCE_FOLDER, path);
    function.source = read_input("file", function.name, Function::max_source_bytes);
    set_goal(function);
    return function::prepare_search(function, {0, all_indices}, 30).job;
}

/// Compiles the job's default kernel for an H100, where it must not spill.
KernelSize size_on_h100(const JobPtr& job) {
    const DeviceInfo card = card_of(90, 227);
    const Plan plan = job->plan(0, card, default_tuning(job->tuning_space(card), card));
    const auto kernel = cuda::Compiler(90, 13).compile(plan.kernel.source, 0);
    EXPECT_THAT(kernel.log, HasSubstr(" 0 bytes stack frame, 0 bytes spill stores"));
    return size_of(kernel);
}

TEST_F(Nvrtc, ASlicedCipherTakesTheFewestInstructionsThatItsCircuitAllows) {
    const auto slice = [](Function& function) { function.is_sliced = true; };
    // Each of the 16 bits takes two instructions in each of 32 rounds and 28 rounds of the key.
    EXPECT_LE(size_on_h100(job_of_example("examples/simon_sliced.c", slice)).on_alu, 1920U + 170U);
}

TEST_F(Nvrtc, TheScratchStartsWithWholeWordsAndStaysInSharedMemory) {
    const auto one_byte = [](Function& function) {
        function.defines = {"BYTES=1"};
        function.goal = Histogram{256};
    };
    const unsigned accesses =
        size_on_h100(job_of_example("examples/rc4_keystream.c", one_byte)).on_shared_memory;
    EXPECT_THAT(accesses,
                testing::AllOf(testing::Ge(4U * 256U), testing::Le((4U * 256U) + 64U + 20U)));
}

TEST_F(Nvrtc, EveryGoalCompilesForOldAndNewCardsAndFitsInTheirSharedMemory) {
    Function function{R"(#include <sluice.h>
        static const u32 words[256] = {7, 1 << 20};
        u64 score(u64 i) { scratch()[i & 255] = 1; return words[scratch()[i >> 8 & 255] + (i & 127)]; }
        bool test(u64 i, const u8* data) { return score(i) == table_u32(data[i & 63] & 1); }
        void observe(u64 i, const u8* data) { tally(score(i) + data[i & 63]); })"};
    function.table = std::make_shared<const Bytes>(8);
    using FunctionGoal = decltype(function.goal);
    for (const FunctionGoal& goal :
         {FunctionGoal(CountHits{}), {Histogram{4096}}, {Histogram{1U << 24U}}, {Ranking{}}}) {
        function.goal = goal;
        const JobPtr job = function::prepare_search(function, {0, all_indices}, 30).job;
        for (const auto& [architecture, kib] :
             {std::pair(75, 32U), {75, 64U}, {120, 99U}, {90, 227U}}) {
            const DeviceInfo card = card_of(architecture, kib);
            const Kernel kernel =
                job->plan(0, card, default_tuning(job->tuning_space(card), card)).kernel;
            EXPECT_LE(kernel.shared_bytes, card.shared_bytes);
            EXPECT_THAT(cuda::Compiler(architecture, 13).compile(kernel.source, 0).log,
                        HasSubstr(" 0 bytes stack frame"));
        }
    }
}

// NVIDIA's assembler gets these instructions wrong for -32768.
TEST_F(Nvrtc, NoNegationInAFunctionIsNarrowedTo16Bits) {
    const char* source = R"(bool test(u64 i) {
        if (i * i * i == 5) return false;
        short x = i ^ i >> 20, pair[2] = {i >> 3, i >> 4};
        pair[i >> 16 & 1] = NEGATED;
        return pair[i >> 17 & 1] < 0;
    })";
    const cuda::Compiler to_ptx(999, 13);
    const DeviceInfo card = card_of(90, 227);
    for (const char* negation : {"-x", "x * -1", "x * 65535", "~x + 1", "~(x - 1)", "x / -1",
                                 "x < 0 ? -x : x", "(x + (x >> 15)) ^ (x >> 15)"}) {
        const JobPtr job = job_of_function(format("#define NEGATED {}\n{}", negation, source));
        const Plan plan = job->plan(0, card, default_tuning(job->tuning_space(card), card));
        EXPECT_THAT(to_ptx.compile(plan.kernel.source, 0).binary,
                    testing::AllOf(HasSubstr(".entry search"),
                                   Not(testing::ContainsRegex("(neg|abs)\\.s16"))))
            << negation;
    }
}

TEST_F(Nvrtc, ACompilationCanBeCancelled) {
    const cuda::Compiler compiler(90, 13);
    if (std::pair(compiler.version().major, compiler.version().minor) < std::pair(12, 8)) {
        GTEST_SKIP() << "this NVRTC cannot cancel";
    }
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(static_cast<void>(compiler.compile("KERNEL search() {}", 0, stop.get_token())),
                 DeviceError);
}

TEST_F(Nvrtc, OneThatIsNamedUsesItsOwnBuiltins) {
    const std::filesystem::path named = environment("SLUICE_NVRTC").value_or("");
    if (!std::filesystem::exists(named)) {
        GTEST_SKIP() << "SLUICE_NVRTC names no library";
    }
    static_cast<void>(cuda::Compiler(90, 13).compile("KERNEL search() {}", 0));
    std::ostringstream loaded;
    loaded << std::ifstream("/proc/self/maps").rdbuf();
    EXPECT_THAT(loaded.str(),
                HasSubstr(std::filesystem::canonical(named).parent_path() / "libnvrtc-builtins"));
}

TEST(NvrtcVersions, ACardNewerThanTheCompilerGetsPtx) {
    const cuda::NvrtcVersion version{12, 4, {50, 75, 90}};
    EXPECT_EQ(version.target_for(90, 12), "sm_90");
    EXPECT_EQ(version.target_for(120, 13), "compute_90");
    EXPECT_EQ(version.target_for(35, 12), "");
    EXPECT_EQ(version.target_for(90, 11), "");
}

} // namespace
} // namespace sluice::test
