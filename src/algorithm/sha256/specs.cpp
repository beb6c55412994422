#include "algorithm/sha256/specs.hpp"

#include "algorithm/sha256/cpu_kernels.hpp"
#include "algorithm/sha256/demand.hpp"
#include "family/puzzle/definitions.hpp"
#include "family/puzzle/helper_source.hpp"
#include "kernel/host_words.hpp"
#include "kernel/sha256_rounds.kernel.h"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/sha256.hpp"

namespace sluice::sha256 {
namespace {

constexpr std::string_view gpu_entry = "algorithm/sha256/gpu.kernel.h";
constexpr u64 revision = 0x14a106f13dad6595;      ///< See TuningSpace::revision.
constexpr u64 fp64_revision = 0x7c52e9b04d1f36a8; ///< Where that variant is the default.

std::string gpu_source(const puzzle::MessageLayout& layout, Definition spare_pipes) {
    const PuzzleConstants& constants = layout.constants;
    if (layout.is_general) {
        return specialise(gpu_entry, {{"IS_GENERAL", 1}, {"TWICE", constants.twice}, spare_pipes});
    }
    const u32 first = constants.inner_word % 16;
    return specialise(gpu_entry, {{"FIRST_VARYING", first},
                                  {"LAST_VARYING", first + layout.inner_words - 1},
                                  {"CONTINUES", constants.continues},
                                  has_tail(layout),
                                  {"TWICE", constants.twice},
                                  {"REVERSED", constants.reversed},
                                  early_words(layout),
                                  spare_pipes});
}

Variants<puzzle::MessageLayout> gpu_variants(const DeviceInfo& device) {
    return pipe_variants(device, demand_of, gpu_source, fp64_demand_of);
}

bool is_header(const puzzle::MessageLayout& layout) { return layout.constants.reversed != 0; }

#if defined(__x86_64__) || defined(__aarch64__)
/// Returns a variant that has `hashes` hashes in progress at once. It has no demand, because no
/// probe measures the SHA extensions.
Variant<puzzle::MessageLayout> instruction_variant(const char* name, unsigned hashes) {
    return {name, [hashes](Plan& plan, const puzzle::MessageLayout& layout, const Tuning&) {
                plan.kernel.cpu = instruction_kernel(is_header(layout), hashes);
            }};
}
#endif

Variants<puzzle::MessageLayout> cpu_variants(const DeviceInfo& device) {
    auto variants = vector_variants(
        device, demand_of, []<InstructionSet Set>(Plan& plan, const puzzle::MessageLayout& layout) {
            plan.kernel.cpu = vector_kernel<Set>(is_header(layout));
        });
#ifdef __x86_64__
    if (has_feature(device, "sha-ni")) {
        // The SHA extensions are faster than AVX2's eight lanes, and slower than AVX-512's sixteen.
        variants.insert(variants.begin() + (has_feature(device, "avx512") ? 1 : 0),
                        {instruction_variant("sha-ni-x3", 3), instruction_variant("sha-ni-x2", 2),
                         instruction_variant("sha-ni-x4", 4)});
    }
#elif defined(__aarch64__)
    if (has_feature(device, "arm-sha2")) {
        variants.insert(variants.begin(), {instruction_variant("arm-sha2-x2", 2),
                                           instruction_variant("arm-sha2-x3", 3),
                                           instruction_variant("arm-sha2-x4", 4)});
    }
#endif
    return variants;
}

TuningSpace tuning_space(const DeviceInfo& device) {
    TuningSpace space{.revision = revision};
    if (has_fast_fp64(device)) {
        space.revision = fp64_revision;
        space.register_caps = {128, 0, 80};
    } else if (nvidia_architecture(device) != 0) {
        space.register_caps = {0, 128, 80};
    }
    return space;
}

/// Writes the block's 64 schedule words, each with its round constant added.
void schedule(const puzzle::Block& block, u32* sums) {
    auto w = to_words<16>(block.words.data());
    for (unsigned t = 0; t < 64; ++t) {
        if (t >= 16) {
            sha256_expand(w.data(), static_cast<int>(t), 0, plain_adder());
        }
        sums[t] = get_lane(w[t % 16], 0) + sha256_k[t];
    }
}

puzzle::Hasher double_hasher(std::span<const u8> prefix) {
    return [first = puzzle::hasher_after<reference::Sha256>(prefix)](auto nonce, auto suffix) {
        const Digest digest = reference::sha256(first(nonce, suffix));
        return Bytes(digest.begin(), digest.end());
    };
}

std::vector<std::string> helper_source() {
    return {puzzle::length_padding_file(), puzzle::c_table("sha256_initial", sha256_initial),
            puzzle::c_table("sha256_k", sha256_k), puzzle::c_file("algorithm/sha256/helper.c")};
}

constexpr puzzle::HashSpec spec_of(const char* name, bool is_twice) noexcept {
    return {.name = name,
            .construction = {.name = "sha256",
                             .blocks = puzzle::length_padded(16, true),
                             .initial = sha256_initial,
                             .absorb = absorb,
                             .prepare = schedule,
                             .prepared_words = 64},
            .twice = is_twice,
            .hasher = is_twice ? double_hasher : puzzle::hasher_after<reference::Sha256>,
            .helper_source = helper_source,
            .tuning_space = tuning_space,
            .variants = {.cpu = cpu_variants, .gpu = gpu_variants}};
}

} // namespace

constexpr puzzle::HashSpec single_spec = spec_of("sha256", false);
constexpr puzzle::HashSpec double_spec = spec_of("sha256d", true);

DigestJobPtr make_header_job(const Bytes& header, const Rule& rule) {
    return make_job(double_spec,
                    {{header.begin(), header.end() - 4}, NonceFormat("le32"), {}, true}, rule);
}

void absorb(u32* state, const puzzle::Block& block) {
    auto words = to_words<8>(state);
    sha256_compress_compact(words.data(), to_words<16>(block.words.data()).data());
    from_words(words, state);
}

} // namespace sluice::sha256
