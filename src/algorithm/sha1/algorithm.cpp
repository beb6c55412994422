#include "algorithm/sha1/algorithm.hpp"

#include "algorithm/sha1/cpu_kernels.hpp"
#include "algorithm/sha1/rounds.kernel.h"
#include "family/puzzle/definitions.hpp"
#include "family/puzzle/helper_source.hpp"
#include "family/puzzle/job.hpp"
#include "kernel/host_words.hpp"
#include "kernel/variants.hpp"
#include "reference/sha1.hpp"

namespace sluice::sha1 {
namespace {

constexpr std::string_view gpu_entry = "algorithm/sha1/gpu.kernel.h";
constexpr u64 revision = 0x6022ea973a7ea1c1; ///< See TuningSpace::revision.
constexpr std::array<u32, 5> initial{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};

void absorb(u32* state, const puzzle::Block& block) {
    auto words = to_words<5>(state);
    sha1_compress(words.data(), to_words<16>(block.words.data()).data(), plain_adder());
    from_words(words, state);
}

void schedule(const puzzle::Block& block, u32* prepared) {
    std::array<word, SHA1_ROUNDS> w{};
    std::ranges::copy(to_words<16>(block.words.data()), w.begin());
    sha1_schedule(w.data());
    from_words(w, prepared);
}

/// A round has two rotations, one logical function and three additions. The nonce's block also
/// has one XOR a round for its message schedule.
Demand demand(const puzzle::MessageLayout& layout) {
    const double rounds = u32{SHA1_ROUNDS} * layout.varying_blocks();
    return {.logic = (3 * rounds) + int{SHA1_ROUNDS}, .arithmetic = 3 * rounds};
}

Variants<puzzle::MessageLayout> cpu_variants(const DeviceInfo& device) {
    return vector_variants(device, demand,
                           []<InstructionSet Set>(Plan& plan, const puzzle::MessageLayout&) {
                               plan.kernel.cpu = vector_kernel<Set>();
                           });
}

std::string gpu_source(const puzzle::MessageLayout& layout, Definition spare_pipes) {
    return specialise(gpu_entry, {is_long(layout), early_words(layout), spare_pipes});
}

Variants<puzzle::MessageLayout> gpu_variants(const DeviceInfo& device) {
    return pipe_variants(device, demand, gpu_source);
}

TuningSpace tuning_space(const DeviceInfo& /*device*/) {
    return {.revision = revision, .block_sizes = {128, 256, 64}};
}

std::vector<std::string> helper_source() {
    return {puzzle::length_padding_file(), puzzle::c_file("algorithm/sha1/helper.c")};
}

constexpr puzzle::HashSpec spec{.name = "sha1",
                                .construction = {.name = "sha1",
                                                 .blocks = puzzle::length_padded(16, true),
                                                 .initial = initial,
                                                 .absorb = absorb,
                                                 .prepare = schedule,
                                                 .prepared_words = SHA1_ROUNDS,
                                                 .is_linear = true},
                                .digest_bytes = 20,
                                .block_cost = 0.4,
                                .hasher = puzzle::hasher_after<reference::Sha1>,
                                .helper_source = helper_source,
                                .tuning_space = tuning_space,
                                .variants = {.cpu = cpu_variants, .gpu = gpu_variants}};

/// These are the two examples of FIPS 180-4.
std::vector<KnownAnswer> known_answers() {
    return {known_answer(spec, "abc", "a9993e364706816aba3e25717850c26c9cd0d89d"),
            known_answer(spec, "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
                         "84983e441c3bd26ebaae4aa1f95129e5e54670f1")};
}

} // namespace

std::vector<Algorithm> algorithms() { return {puzzle::algorithm_for<spec>(known_answers)}; }

} // namespace sluice::sha1
