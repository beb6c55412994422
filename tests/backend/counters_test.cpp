// A GPU's counters past 32 bits, which a histogram would take too long to reach on PoCL.
#include "support/on_device.hpp"
#include "tune/choice.hpp"
#include "util/bytes.hpp"

namespace sluice::test {
namespace {

class Counters : public OnDevice {};

TEST_P(Counters, CarryIntoTheirUpperHalves) {
    Kernel kernel;
    kernel.counters = 1;
    kernel.source = R"(
#define BLOCK_COUNTERS 0
#define BLOCK_THREADS 0
#include "kernel/hits.kernel.h"
#include "function/emit/gpu_counters.kernel.h"
typedef struct { u32 amount; } Addend;
KERNEL search(CONSTANTS_PARAMETER(Addend) constants, Launch launch, GLOBAL u32* hits,
              GLOBAL u64* counters) {
    CONSTANT Addend* job = CONSTANTS_POINTER(constants);
    for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        add_to_counter(counters, job->amount);
    }
})";
    const auto opened = entry().make();
    const auto program = opened->load(kernel, default_tuning({"sum", {"only"}}, device()), {});
    constexpr u32 amount = 0x9e3779b1;
    EXPECT_THAT(program->launch(memory_of(amount), {0, 1000})->wait().counts,
                ElementsAre(u64{1000} * amount));
}

SLUICE_ON_GPU_BACKENDS(Counters);

} // namespace
} // namespace sluice::test
