// Runs the probe kernels on batches that are small enough for a sanitizer.
#include "probe/probes.hpp"
#include "support/on_device.hpp"

namespace sluice::test {
namespace {

class Probes : public OnDevice {};

TEST_P(Probes, EachReportsThePlantedItemOfAPartlyFilledBatchAlone) {
    constexpr u64 memory_bytes = 8U << 20U; // With this much, no two items read the same pages.
    constexpr u32 items = 601;
    const auto opened = entry().make();
    const auto memory = opened->allocate(memory_bytes);
    probe::load(*opened, probe::fill_kernel(), memory)
        ->launch(probe::add_constants(0), {0, memory_bytes / 16})
        ->wait();

    std::map<std::string, probe::ProbeKernel> probes{
        {"logic", probe::pipes(device(), true, false)},
        {"additions", probe::pipes(device(), false, true)},
        {"integer", probe::pipes(device(), true, true)},
        {"stream", probe::reads(device(), memory_bytes, 512, false)},
        {"random_32", probe::reads(device(), memory_bytes, 32, true)},
        {"random_128", probe::reads(device(), memory_bytes, 128, true)},
        {"random_256", probe::reads(device(), memory_bytes, 256, true)}};
    if (device().backend != Backend::cpu) {
        probes.emplace("shared", probe::table_reads(false));
        probes.emplace("shared_random", probe::table_reads(true));
        probes.emplace("fp64", probe::multiplications(0, 0, 1));
        probes.emplace("issue", probe::multiplications(1, 3, 0));
        probes.emplace("shuffle", probe::shuffles());
    }
    for (const auto& [name, one] : probes) {
        const auto program = probe::load(*opened, one.kernel, memory);
        const ReportedHits reported_hits =
            program->launch(one.constants_for(items - 1), {0, items})->wait();
        EXPECT_THAT(reported_hits.offsets, testing::ElementsAre(items - 1)) << name;
    }
}

SLUICE_ON_EVERY_BACKEND(Probes);

} // namespace
} // namespace sluice::test
