#include "algorithm/aes/algorithm.hpp"

#include "algorithm/aes/cpu_kernels.hpp"
#include "family/cipher/job.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/ciphers.hpp"

namespace sluice::aes {
namespace {

constexpr std::string_view gpu_entry = "algorithm/aes/gpu.kernel.h";
constexpr u64 revision = 0xf7d0ae8a74e843ba; ///< See TuningSpace::revision.
constexpr u32 table_bytes = 32 * 1024;

/// Rounds 1 and 2 make about 9 table look-ups in all, and rounds 3 to 8 make 16 each. The key
/// schedule makes 26, and the last two rounds make 8 for the one word that is tested first.
Demand gpu_demand(const CipherConstants& /*constants*/) {
    return {.banked_words = 9 + (6 * 16) + 26 + 8};
}

/// Returns a variant that keeps `tables` rotations of the round table in shared memory.
Variant<CipherConstants> table_variant(const char* name, u32 tables) {
    const auto complete = [=](Plan& plan, const CipherConstants& constants, const Tuning&) {
        plan.kernel.source =
            specialise(gpu_entry, {{"INNER_BYTE", constants.inner_byte}, {"TABLES", tables}});
        plan.kernel.shared_bytes = tables * table_bytes;
    };
    return {name, complete, gpu_demand};
}

Variants<CipherConstants> gpu_variants(const DeviceInfo& device) {
    Variants<CipherConstants> variants;
    for (const auto& [name, tables] : {std::pair("tables-4", 4U), std::pair("tables-2", 2U)}) {
        if (device.is_gpu && device.shared_bytes >= u64{tables} * table_bytes) {
            variants.push_back(table_variant(name, tables));
        }
    }
    variants.push_back(table_variant("tables-1", 1));
    return variants;
}

Variants<CipherConstants> cpu_variants([[maybe_unused]] const DeviceInfo& device) {
    Variants<CipherConstants> variants;
#ifdef __x86_64__
    // Each of these variants is named after the CPU feature that it needs.
    for (const auto& [feature, make] : {std::pair("vaes512", &instruction_kernel<4>),
                                        std::pair("vaes256", &instruction_kernel<2>),
                                        std::pair("aes-ni", &instruction_kernel<1>)}) {
        if (has_feature(device, feature)) {
            variants.push_back(cpu_variant<CipherConstants>(feature, make()));
        }
    }
#elif defined(__aarch64__)
    if (has_feature(device, "arm-aes")) {
        variants.push_back(cpu_variant<CipherConstants>("arm-aes", instruction_kernel<1>()));
    }
#endif
    variants.push_back(cpu_variant<CipherConstants>("portable", portable_kernel()));
    return variants;
}

TuningSpace tuning_space(const DeviceInfo& device) {
    TuningSpace space{.revision = revision};
    if (device.backend == Backend::cuda) {
        space.block_sizes = {1024, 512, 768, 256};
        space.register_caps = {64};
    }
    return space;
}

constexpr cipher::CipherSpec spec{
    .name = "aes-128",
    .min_key_bytes = 16,
    .max_key_bytes = 16,
    .sample_key = "2b7e151628aed2a6????????????????",
    .block_bytes = 16,
    .inner_bits = 8,
    .cost = 0.3,
    .best_rate = 5.9e10,
    .encipher = [](std::span<const u8> key, std::span<const u8> text,
                   u64 /*drop*/) { return reference::aes128(key, text); },
    .tuning_space = tuning_space,
    .variants = {.cpu = cpu_variants, .gpu = gpu_variants}};

/// This example comes from appendix B of FIPS 197.
std::vector<KnownAnswer> known_answers() {
    return {cipher::known_answer(spec, "2b7e151628aed2a6abf7158809cf4f3c",
                                 "3243f6a8885a308d313198a2e0370734",
                                 "3925841d02dc09fbdc118597196a0b32")};
}

} // namespace

std::vector<Algorithm> algorithms() { return {cipher::algorithm_for<spec>(known_answers)}; }

} // namespace sluice::aes
