#include "probe/probes.hpp"

#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "probe/cpu_kernels.hpp"
#include "probe/floats.kernel.h"
#include "probe/memory.kernel.h"
#include "probe/pipes.kernel.h"
#include "util/bytes.hpp"

namespace sluice::probe {
namespace {

constexpr std::string_view gpu_entry = "probe/gpu.kernel.h";

void fill_on_cpu(const void* /*constants*/, Launch launch, u32* /*hits*/, void* const* buffers) {
    probe_fill(launch, static_cast<Quad*>(buffers[0]));
}

void add_on_cpu(const void* constants, Launch launch, u32* /*hits*/, void* const* buffers) {
    probe_add(static_cast<const ProbeConstants*>(constants), launch,
              static_cast<Quad*>(buffers[0]));
}

template <u32 Quads>
void read_on_cpu(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    probe_read(static_cast<const ProbeConstants*>(constants), launch, hits,
               static_cast<const Quad*>(buffers[0]), 1, Quads);
}

CpuKernel cpu_reader(u32 page_bytes) {
    switch (page_bytes) {
    case 32: return {read_on_cpu<2>};
    case 128: return {read_on_cpu<8>};
    case 256: return {read_on_cpu<16>};
    default: return {read_on_cpu<32>};
    }
}

template <class Result>
std::function<Bytes(u32)> constants_for(const ProbeConstants& constants, const Result& result_of) {
    return [=](u32 item) {
        ProbeConstants planted = constants;
        planted.wanted = result_of(&constants, item);
        return memory_of(planted);
    };
}

} // namespace

ProbeKernel pipes(const DeviceInfo& device, bool logic, bool additions) {
    const Kernel kernel{
        specialise(gpu_entry, {{"LOGIC", logic ? 1U : 0U}, {"ADDITIONS", additions ? 1U : 0U}}),
        widest_vector_kernel(
            device, [&]<InstructionSet Set>() { return pipes_kernel<Set>(logic, additions); })};
    const int step = (logic ? PROBE_LOGIC_STEP : 0) + (additions ? PROBE_ADD_STEP : 0);
    return {kernel, static_cast<double>(step * PROBE_CHAINS * PROBE_STEPS),
            constants_for({}, [=](const ProbeConstants*, u32 item) {
                return get_lane(probe_pipes_item(splat(item), logic, additions), 0);
            })};
}

ProbeKernel multiplications(int logic, int floats, int doubles) {
    const std::string source = specialise(gpu_entry, {{"LOGIC", static_cast<u32>(logic)},
                                                      {"FLOATS", static_cast<u32>(floats)},
                                                      {"DOUBLES", static_cast<u32>(doubles)}});
    return {{source, {}},
            static_cast<double>((logic + floats + doubles) * PROBE_CHAINS * PROBE_STEPS),
            constants_for({}, [=](const ProbeConstants*, u32 item) {
                return probe_floats_item(item, logic, floats, doubles);
            })};
}

ProbeKernel shuffles() {
    const auto result_of = [](const ProbeConstants* /*probe*/, u32 item) {
        const u32 thread = item % 32;
        const u32 origin = item - thread + ((thread + PROBE_STEPS) % PROBE_RING_THREADS);
        u32 result = item;
        for (u32 chain = 0; chain < PROBE_CHAINS; ++chain) {
            result = probe_scramble(result) + probe_scramble(origin + chain);
        }
        return result;
    };
    return {{specialise(gpu_entry, {{"SHUFFLES", 1}}), {}},
            PROBE_CHAINS * PROBE_STEPS,
            constants_for({}, result_of)};
}

ProbeKernel reads(const DeviceInfo& device, u64 memory_bytes, u32 page_bytes, bool at_random) {
    // On a GPU, neighbouring threads read one page together. On a CPU, one thread reads all of it.
    const u32 quads = device.is_gpu ? 1 : page_bytes / 16;
    const u32 sharing = page_bytes / 16 / quads;
    const ProbeConstants constants{0, 0, at_random ? 1U : 0U,
                                   static_cast<u32>((memory_bytes / page_bytes) - 1)};
    const auto result_of = [=](const ProbeConstants* probe, u32 item) {
        Quad sum{};
        for (u32 n = 0; n < PROBE_PAGES * quads; ++n) {
            const u32 offset = probe_offset(probe, item, n / quads, sharing, quads) + (n % quads);
            const Quad quad = probe_contents(offset);
            sum = {sum.x + quad.x, sum.y + quad.y, sum.z + quad.z, sum.w + quad.w};
        }
        return probe_fold(sum);
    };
    return {
        {specialise(gpu_entry, {{"SHARING", sharing}, {"QUADS", quads}}), cpu_reader(page_bytes)},
        16.0 * quads * int{PROBE_PAGES},
        constants_for(constants, result_of)};
}

ProbeKernel table_reads(bool at_random) {
    const auto result_of = [](const ProbeConstants* probe, u32 item) {
        u32 result = item;
        for (u32 chain = 0; chain < PROBE_CHAINS; ++chain) {
            u32 at = probe_chain_start(probe, item, chain);
            for (u32 step = 0; step < PROBE_STEPS; ++step) {
                at = probe_table_entry(at);
            }
            result = probe_scramble(result) + at;
        }
        return result;
    };
    return {{specialise(gpu_entry, {{"TABLE_READS", 1}}), {}},
            PROBE_CHAINS * PROBE_STEPS,
            constants_for({0, 0, at_random ? 1U : 0U, 0}, result_of)};
}

Kernel fill_kernel() { return {specialise(gpu_entry, {{"FILL", 1}}), {fill_on_cpu}}; }

Kernel add_kernel() { return {specialise(gpu_entry, {{"ADD", 1}}), {add_on_cpu}, 4}; }

Bytes add_constants(u32 addend) { return memory_of(ProbeConstants{0, addend, 0, 0}); }

std::unique_ptr<Program> load(Device& device, const Kernel& kernel,
                              std::shared_ptr<Buffer> memory) {
    Tuning tuning;
    tuning.block_size = std::min(256U, device.info().max_block_size);
    tuning.grid_size = device.info().units * 256;
    return load_in_fitting_blocks(device, kernel, tuning, {std::move(memory)});
}

} // namespace sluice::probe
