// The Keccak-256 search for AVX-512. Unlike the other searches, it works on whole 64-bit lanes. A
// state then takes 25 vectors, which fit in the 32 registers.
#include "algorithm/keccak/cpu_kernels.hpp"
#include "family/puzzle/message.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/keccak_split.kernel.h"
#include "kernel/keccak_wide.kernel.h"

namespace sluice::keccak {
namespace {

constexpr int digest_lanes = 4;

INLINE u64 lane_of(const u32* words, int lane) {
    const u32* pair = words + (std::ptrdiff_t{2} * lane);
    return pair[0] | (u64{pair[1]} << 32U);
}

[[gnu::noinline]] void permute_in_memory(wide* a) {
    wide copy[KECCAK_STATE_LANES];
    UNROLL for (int i = 0; i < KECCAK_STATE_LANES; i++) { copy[i] = a[i]; }
    NO_UNROLL for (int round = 0; round < KECCAK_ROUNDS; round++) {
        keccak_wide_round(copy, round);
    }
    UNROLL for (int i = 0; i < KECCAK_STATE_LANES; i++) { a[i] = copy[i]; }
}

INLINE void add_block(wide* a, const wide* block) {
    UNROLL for (int i = 0; i < KECCAK_BLOCK_LANES; i++) { a[i] ^= block[i]; }
}

INLINE void add_block(wide* a, const u32* blocks, u32 number) {
    const u32* block = blocks + (u64{number} * KECCAK_BLOCK_WORDS);
    UNROLL for (int i = 0; i < KECCAK_BLOCK_LANES; i++) { a[i] ^= lane_of(block, i); }
}

/// Writes to `start` the states after adding the inner digits' block, with zeros for those digits.
void load_items(const PuzzleConstants* job, u64 first, wide* start, wide* next) {
    for (int i = 0; i < KECCAK_STATE_LANES; i++) {
        start[i] = wide{} + lane_of(job->midstate, i);
    }
    for (int state = 0; state < WIDE_LANES; state++) {
        u32 message[2 * PUZZLE_MAX_BLOCK_WORDS];
        write_item(job, first + static_cast<u64>(state), KECCAK_BLOCK_WORDS, false, message);
        for (int i = 0; i < KECCAK_BLOCK_LANES; i++) {
            start[i][state] ^= lane_of(message, i);
            next[i][state] = lane_of(message, KECCAK_BLOCK_LANES + i);
        }
    }
    if (job->inner_word >= KECCAK_BLOCK_WORDS) {
        permute_in_memory(start);
        add_block(start, next);
    }
}

/// Reports the states that pass. State N has the index at position + N * span.
INLINE void check_digests(const PuzzleConstants* job, const wide* a, u32 position, Launch launch,
                          u32* hits) {
    wide difference{};
    UNROLL for (int i = 0; i < digest_lanes; i++) {
        difference |= (a[i] ^ lane_of(job->early_want, i)) & lane_of(job->early_mask, i);
    }
    if (!any_wide_zero(difference)) {
        return;
    }
    for (int state = 0; state < WIDE_LANES; state++) {
        u32 digest[2 * digest_lanes];
        UNROLL for (int i = 0; i < 2 * digest_lanes; i++) {
            digest[i] = static_cast<u32>(a[i / 2][state] >> (32 * (i % 2)));
        }
        if (rule_passes_bytes(&job->rule, digest)) {
            report_hit(launch, hits, position + (static_cast<u32>(state) * job->span));
        }
    }
}

void search(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    const auto* job = static_cast<const PuzzleConstants*>(constants);
    const auto* tail = static_cast<const u32*>(buffers[0]);
    const auto* steps = static_cast<const u32*>(buffers[1]);
    for (u32 item = 0; item < launch.items; item += WIDE_LANES) {
        wide start[KECCAK_STATE_LANES];
        wide next[KECCAK_BLOCK_LANES]{};
        load_items(job, launch.first_item + item, start, next);
        for (u32 step = 0; step < job->span; step++) {
            wide a[KECCAK_STATE_LANES];
            UNROLL for (int i = 0; i < KECCAK_STATE_LANES; i++) { a[i] = start[i]; }
            add_block(a, steps, step);
            for (u32 later = 0;; later++) {
                keccak_wide_permute(a);
                if (later == job->continues + job->tail_blocks) {
                    break;
                }
                if (later < job->continues) {
                    add_block(a, next);
                } else {
                    add_block(a, tail, later - job->continues);
                }
            }
            check_digests(job, a, (item * job->span) + step, launch, hits);
        }
    }
}

} // namespace

template <> CpuKernel vector_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>() {
    return {search, WIDE_LANES};
}

} // namespace sluice::keccak
