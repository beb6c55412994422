#include "function/variants.hpp"

#include "function/cpu_search.hpp"
#include "function/demand.hpp"
#include "function/emit/cpu.hpp"
#include "function/emit/gpu.hpp"
#include "function/emit/gpu_sums.hpp"
#include "kernel/variants.hpp"
#include "util/bytes.hpp"
#include "util/fingerprint.hpp"

#include <algorithm>
#include <filesystem>

namespace sluice::function {
namespace {

/// With more shared memory than this, a multiprocessor holds few blocks, so they must be large.
/// That applies only to CUDA, because an OpenCL driver may allow a kernel only 256 threads.
constexpr u64 much_shared_bytes = 56 * u64{1024};
/// OpenCL on a CPU keeps the arrays of a whole block on one stack.
constexpr u64 large_array_bytes = 4096;

/// About a second of work for a multiprocessor and for a CPU core.
constexpr u64 fuel_per_multiprocessor = u64{1} << 37U;
constexpr u64 fuel_per_core = u64{1} << 31U;

struct NamedVariant {
    std::string name;
    std::function<GeneratedCode(unsigned block_size)> generate;
    bool is_as_written = false;
    TableHome best_home = TableHome::global;
};

using NamedVariants = std::vector<NamedVariant>;

void put_first(NamedVariants& variants, std::string_view name) {
    const auto found = std::ranges::find(variants, name, &NamedVariant::name);
    if (found != variants.end()) {
        std::rotate(variants.begin(), found, found + 1);
    }
}

NamedVariants cpu_variants(const CompiledFunction& function) {
    NamedVariants variants;
    const FlatProgram* program = function.kernel_program();
    if (program != nullptr) {
        variants.push_back(
            {"unrolled", [=](unsigned) { return generate_for_cpu(*program, false); }});
    }
    if (function.reference_build() == nullptr || function.setting().is_sliced) {
        variants.push_back({"plain", variants.front().generate});
    } else {
        const auto as_written = [&translation = function.translation()](unsigned) {
            const auto& [reference, kernel, warnings] = translation.entries;
            return GeneratedCode{{translation.with_entry(kernel.empty() ? reference : kernel), {}},
                                 {}};
        };
        variants.push_back({"plain", as_written, true});
    }
    if (program != nullptr && can_vectorise(*program)) {
        variants.push_back({"vector", [=](unsigned) { return generate_for_cpu(*program, true); }});
        put_first(variants, should_vectorise(*program) ? "vector" : "unrolled");
    }
    return variants;
}

/// Returns where the tables lie with the default size of block.
TableLayout layout_on(const DeviceInfo& device, const FlatProgram& program, TableHome best) {
    const bool has_scratch = program.has_scratch() && device.backend != Backend::cpu;
    return SharedMemory(program, best, device,
                        has_scratch ? block_sizes_for_scratch(device).at(0) : 0)
        .tables;
}

NamedVariants gpu_variants(const FlatProgram& program, const DeviceInfo& device) {
    NamedVariants variants;
    const auto add = [&](const char* name, TableHome best, Instructions instructions) {
        variants.push_back({name,
                            [=, &program, &device](unsigned block_size) {
                                return generate_for_gpu(
                                    program, {program, best, device, block_size}, instructions);
                            },
                            false, best});
    };
    const bool can_multiply = has_multiply_pipe(device) && !sums_on_multiplier(program).empty();
    const bool multiplies = can_multiply && should_sum_on_multiplier(program);
    const auto usual = multiplies ? Instructions::sums_on_multiplier : Instructions::none;
    const TableLayout fastest = layout_on(device, program, TableHome::banks);
    add("plain", TableHome::banks, Instructions::none);
    if (can_multiply) {
        add("imad", TableHome::banks, Instructions::sums_on_multiplier);
    }
    if (program.setting.is_sliced) {
        add("lop3", TableHome::banks, Instructions::logic_of_three);
    }
    if (fastest.uses(TableHome::banks)) {
        add("shared-tables", TableHome::shared, usual);
    }
    if (fastest.shared_bytes() > 0) {
        add("global-tables", TableHome::global, usual);
    }
    put_first(variants, multiplies ? "imad" : "plain");
    if (device.backend == Backend::cuda) {
        put_first(variants, "lop3");
    }
    if (!device.is_gpu) { // A CPU has no shared memory, and only imitates it.
        put_first(variants, "global-tables");
    }
    return variants;
}

NamedVariants variants_on(const DeviceInfo& device, const CompiledFunction& function) {
    if (device.backend == Backend::cpu) {
        return cpu_variants(function);
    }
    if (function.program() == nullptr) {
        throw InputError("file", function.translation().cpu_only_because +
                                     ". As it is, it runs only with -d cpu");
    }
    return gpu_variants(*function.kernel_program(), device);
}

NamedVariant chosen_variant(const CompiledFunction& function, const DeviceInfo& device,
                            const Tuning& tuning) {
    const NamedVariants variants = variants_on(device, function);
    const auto variant = std::ranges::find(variants, tuning.variant, &NamedVariant::name);
    if (variant == variants.end()) {
        throw std::logic_error(device.id + " does not offer the variant " + tuning.variant);
    }
    return *variant;
}

} // namespace

TuningSpace tuning_space_of(const CompiledFunction& function, const DeviceInfo& device) {
    TuningSpace space{
        "function " + std::filesystem::path(function.function().name).filename().string(),
        {},
        fingerprint(function.function().source + function.dependencies() + function.summary())};
    for (const NamedVariant& variant : variants_on(device, function)) {
        space.variants.push_back(variant.name);
    }
    if (device.backend == Backend::cpu) {
        return space;
    }
    const FlatProgram& program = *function.kernel_program();
    if (!device.is_gpu && program.array_bytes() > large_array_bytes) {
        space.block_sizes = {16};
    } else if (program.has_scratch()) {
        space.block_sizes = block_sizes_for_scratch(device);
    } else if (device.backend == Backend::cuda &&
               layout_on(device, program, TableHome::banks).shared_bytes() > much_shared_bytes) {
        space.block_sizes = {512, 1024, 256};
        space.register_caps = {128, 64};
    }
    return space;
}

Demand variant_demand(const CompiledFunction& function, const std::vector<double>& block_runs,
                      const DeviceInfo& device, const Tuning& tuning) {
    const FlatProgram& program = *function.kernel_program();
    const TableHome best = chosen_variant(function, device, tuning).best_home;
    return demand_of(program, block_runs, layout_on(device, program, best).shared_tables());
}

Plan plan_of(const CompiledFunction& function, const Inputs& inputs, Range domain,
             const DeviceInfo& device, const Tuning& tuning) {
    const NamedVariant variant = chosen_variant(function, device, tuning);
    const bool is_for_cpu = device.backend == Backend::cpu;
    const unsigned block_size =
        !is_for_cpu && function.kernel_program()->has_scratch() ? tuning.block_size : 0;
    const auto code = function.code(format("{} {} {}", device.id, variant.name, block_size),
                                    is_for_cpu, [&] { return variant.generate(block_size); });
    FunctionConstants constants = inputs.constants;
    constants.launch_fuel =
        device.units * (device.is_gpu ? fuel_per_multiprocessor : fuel_per_core);
    Plan plan{domain, code->kernel, {code->tables}, memory_of(constants)};
    if (inputs.table) {
        plan.datasets.push_back(*inputs.table);
    }
    if (is_for_cpu) {
        plan.kernel.cpu = cpu_search_kernel();
        plan.constants = memory_of(
            CpuConstants{constants, function.setting(), code->cpu_build, variant.is_as_written});
    }
    return plan;
}

} // namespace sluice::function
