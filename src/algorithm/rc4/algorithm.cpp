#include "algorithm/rc4/algorithm.hpp"

#include "algorithm/rc4/interleaved.hpp"
#include "family/cipher/job.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/ciphers.hpp"
#include "util/text.hpp"

namespace sluice::rc4 {
namespace {

constexpr std::string_view gpu_entry = "algorithm/rc4/gpu.kernel.h";
constexpr u64 revision = 0x5cf34fda4bbcb747; ///< See TuningSpace::revision.
constexpr u32 state_bytes = 256;

/// The entries of the state that a GPU variant reads, and writes, in one access.
struct AccessWidths {
    u32 read;
    u32 write;
};

/// An index fills the state's 64 words, runs the key schedule, and then makes keystream.
Demand gpu_demand(const CipherConstants& constants, AccessWidths widths) {
    const double schedule = 256 * (2 + (1.0 / widths.read) + (1.0 / widths.write));
    return {.banked_words = 64 + schedule + (4.0 * constants.drop) + 5};
}

std::string gpu_source(const CipherConstants& constants, AccessWidths widths, u32 block_size) {
    std::array<u64, 4> varying{};
    for (u32 at = 0; at < constants.key_bytes; ++at) {
        varying.at(at / 64) |= constants.mask[at] != 0 ? u64{1} << (at % 64) : 0;
    }
    return specialise(gpu_entry, {{"KEY_BYTES", constants.key_bytes},
                                  {"INNER_BYTE", constants.inner_byte},
                                  {"BLOCK_THREADS", block_size},
                                  {"READ_BYTES", widths.read},
                                  {"WRITE_BYTES", widths.write},
                                  {"VARYING_0", varying[0]},
                                  {"VARYING_1", varying[1]},
                                  {"VARYING_2", varying[2]},
                                  {"VARYING_3", varying[3]}});
}

/// Each thread keeps its state in shared memory, which therefore limits the size of a block.
Variant<CipherConstants> gpu_variant(const char* name, AccessWidths widths,
                                     const DeviceInfo& device) {
    const auto complete = [widths, id = device.id,
                           most_threads = device.shared_bytes / state_bytes](
                              Plan& plan, const CipherConstants& constants, const Tuning& tuning) {
        if (tuning.block_size > most_threads) {
            throw InputError(
                "block-size",
                format("the shared memory of {} holds the RC4 states of {} threads, not {}", id,
                       most_threads, tuning.block_size));
        }
        plan.kernel.source = gpu_source(constants, widths, tuning.block_size);
        plan.kernel.shared_bytes = tuning.block_size * state_bytes;
    };
    return {name, complete,
            [widths](const CipherConstants& constants) { return gpu_demand(constants, widths); }};
}

Variants<CipherConstants> gpu_variants(const DeviceInfo& device) {
    return {gpu_variant("pairs", {.read = 2, .write = 2}, device),
            gpu_variant("quads", {.read = 4, .write = 2}, device),
            gpu_variant("bytes", {.read = 1, .write = 1}, device)};
}

Variants<CipherConstants> cpu_variants(const DeviceInfo& /*device*/) {
    return {cpu_variant<CipherConstants>("x4", interleaved_kernel(4)),
            cpu_variant<CipherConstants>("x8", interleaved_kernel(8))};
}

TuningSpace tuning_space(const DeviceInfo& device) {
    // The kernel is compiled for one block size. A block of 256 threads has the cheapest address
    // arithmetic, but where fewer than three such blocks fit, smaller ones waste less memory.
    const u64 fitting = device.shared_bytes / state_bytes;
    const unsigned block_size =
        fitting >= 768 && device.is_gpu
            ? 256U
            : std::min(128U, std::bit_floor(static_cast<unsigned>(fitting)));
    return {.revision = revision, .block_sizes = {block_size}};
}

constexpr cipher::CipherSpec spec{.name = "rc4",
                                  .min_key_bytes = 1,
                                  .max_key_bytes = 256,
                                  .sample_key = "??????????",
                                  .block_bytes = 1,
                                  .inner_bits = 5,
                                  .cost = 4,
                                  .best_rate = 9.6e9,
                                  .encipher = reference::rc4,
                                  .tuning_space = tuning_space,
                                  .variants = {.cpu = cpu_variants, .gpu = gpu_variants}};

/// These keystreams come from RFC 6229.
std::vector<KnownAnswer> known_answers() {
    const std::string zeros(16, '0');
    return {cipher::known_answer(spec, "0102030405", zeros, "b2396305f03dc027"),
            cipher::known_answer(spec, "0102030405", zeros, "45129048e6a0ed0b", 1008)};
}

} // namespace

std::vector<Algorithm> algorithms() { return {cipher::algorithm_for<spec>(known_answers)}; }

} // namespace sluice::rc4
