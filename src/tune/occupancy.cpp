// Computes how many blocks an NVIDIA multiprocessor holds. A test compares the results with
// NVIDIA's cuda_occupancy.h.
#include "sluice/explain.hpp"
#include "tune/cards.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice {
namespace {

constexpr unsigned warp_size = 32;
constexpr unsigned registers_per_sm = 65536;
constexpr unsigned register_granule = 256; // A warp's registers are allocated in multiples of this.

struct Architecture {
    unsigned number;
    unsigned warps;
    unsigned blocks;
    unsigned shared_kib;

    [[nodiscard]] unsigned schedulers() const { return number == 60 ? 2 : 4; }
    [[nodiscard]] unsigned registers_per_block() const {
        return number == 53 || number == 62 ? registers_per_sm / 2 : registers_per_sm;
    }
    [[nodiscard]] unsigned reserved_shared() const { return number >= 80 ? 1024 : 0; }
    [[nodiscard]] unsigned shared_granule() const { return number >= 80 ? 128 : 256; }
    [[nodiscard]] unsigned shared_per_block() const {
        return (number < 70 ? 48 : shared_kib) * 1024;
    }
};

constexpr std::array<Architecture, 20> architectures{{
    {50, 64, 32, 64},   {52, 64, 32, 96},   {53, 64, 32, 64},   {60, 64, 32, 64},
    {61, 64, 32, 96},   {62, 64, 32, 64},   {70, 64, 32, 96},   {72, 64, 32, 96},
    {75, 32, 16, 64},   {80, 64, 32, 164},  {86, 48, 16, 100},  {87, 48, 16, 164},
    {89, 48, 24, 100},  {90, 64, 32, 228},  {100, 64, 32, 228}, {101, 48, 24, 228},
    {103, 64, 32, 228}, {110, 48, 24, 228}, {120, 48, 24, 100}, {121, 48, 24, 100},
}};

/// Accepts the spellings "sm_90", "sm_90a", "90" and "9.0".
Architecture find_architecture(const std::string& name) {
    std::vector<std::string> names;
    for (const Architecture& known : architectures) {
        const unsigned n = known.number;
        names.push_back(format("sm_{}", n));
        if (name == names.back() || name == names.back() + "a" || name == format("{}", n) ||
            name == format("{}.{}", n / 10, n % 10)) {
            return known;
        }
    }
    throw InputError("arch", format("{} is not one of {}", quote(name), join(names)));
}

u64 round_up(u64 value, u64 step) { return (value + step - 1) / step * step; }

/// Each warp scheduler has its own part of the registers, and a warp's must all lie in one part.
unsigned blocks_by_registers(const Architecture& sm, unsigned registers, unsigned warps) {
    const u64 per_warp = round_up(u64{registers} * warp_size, register_granule);
    // CUDA checks a launch as if there were four schedulers, even on cards that have two.
    if (per_warp * round_up(warps, 4) > sm.registers_per_block()) {
        return 0;
    }
    const u64 per_scheduler = registers_per_sm / sm.schedulers() / per_warp;
    return static_cast<unsigned>(per_scheduler * sm.schedulers() / warps);
}

void validate(const KernelUse& use) {
    require_between("block-size", use.block_size, 1, 1024);
    if (use.registers > 255) {
        throw InputError("registers",
                         format("a thread has at most 255 registers, not {}", use.registers));
    }
    if (const unsigned count = use.multiprocessors.value_or(1); count == 0 || count > 65536) {
        throw InputError("sms", format("{} is not between 1 and 65536", count));
    }
    if (const unsigned blocks = use.grid_size.value_or(1); blocks == 0 || blocks >= 1U << 31U) {
        throw InputError("grid-size", format("{} is not between 1 and 2^31 - 1", blocks));
    }
}

Waves waves_of(unsigned grid_size, unsigned full_grid) {
    const u64 places = round_up(grid_size, full_grid);
    return {static_cast<unsigned>(places / full_grid), ((grid_size - 1) % full_grid) + 1,
            static_cast<double>(places - grid_size) / static_cast<double>(places)};
}

} // namespace

Occupancy occupancy(const KernelUse& use) {
    const Card* card = use.card ? &find_card(*use.card) : nullptr;
    const Architecture sm =
        find_architecture(card != nullptr ? format("{}", card->architecture) : use.architecture);
    validate(use);
    const unsigned warps = (use.block_size + warp_size - 1) / warp_size;

    Occupancy result;
    result.use = use;
    result.use.architecture = format("sm_{}", sm.number);
    if (card == nullptr && !use.multiprocessors) {
        card = typical_card(sm.number);
    }
    if (card != nullptr) {
        result.use.multiprocessors = card->multiprocessors;
        result.card = card->name;
    }
    if (use.grid_size && !result.use.multiprocessors) {
        throw InputError("sms", format("is needed for a grid size on sm_{}", sm.number));
    }
    result.allowed_by = {{"warps", sm.warps / warps}, {"blocks", sm.blocks}};
    if (use.registers != 0) {
        result.allowed_by["registers"] = blocks_by_registers(sm, use.registers, warps);
    }
    const u64 shared = round_up(u64{use.shared_bytes} + sm.reserved_shared(), sm.shared_granule());
    if (use.shared_bytes != 0) {
        result.allowed_by["shared_memory"] =
            shared > sm.shared_per_block() ? 0
                                           : sm.shared_kib * 1024 / static_cast<unsigned>(shared);
    }

    result.blocks_per_sm = sm.blocks;
    for (const auto& [resource, blocks] : result.allowed_by) {
        result.blocks_per_sm = std::min(result.blocks_per_sm, blocks);
    }
    for (const auto& [resource, blocks] : result.allowed_by) {
        if (blocks == result.blocks_per_sm) {
            result.limited_by.push_back(resource);
        }
    }
    result.warps_per_sm = result.blocks_per_sm * warps;
    result.threads_per_sm = result.blocks_per_sm * use.block_size;
    result.max_warps_per_sm = sm.warps;
    result.warps_issued_per_clock = std::min(result.warps_per_sm, sm.schedulers());
    if (use.grid_size && result.blocks_per_sm != 0) {
        result.waves = waves_of(*use.grid_size, result.full_grid());
    }
    return result;
}

} // namespace sluice
