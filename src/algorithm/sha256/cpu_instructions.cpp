// The search with the CPU's SHA-256 instructions. One hash is a chain of dependent instructions, so
// N items are hashed side by side to fill the pipeline.
#include "algorithm/sha256/cpu_instructions.hpp"
#include "algorithm/sha256/cpu_kernels.hpp"
#include "algorithm/sha256/digest.kernel.h"
#include "kernel/hits.kernel.h"
#include "kernel/sha256_rounds.kernel.h"

namespace sluice::sha256 {
namespace {

struct PackedBlock {
    FourWords quad[4];
};

INLINE FourWords load(const u32* words) {
    FourWords loaded;
    __builtin_memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

INLINE PackedBlock load_block(const u32* w) {
    return {{load(w), load(w + 4), load(w + 8), load(w + 12)}};
}

INLINE PackedState load_state(const u32* words) { return pack(load(words), load(words + 4)); }

// Returns the padded block of a second hash. Its first two quads are the state's words in order.
INLINE PackedBlock as_block(PackedState state) {
    const PackedState words = unpack(state);
    return {{words.first, words.second, FourWords{0x80000000, 0, 0, 0}, FourWords{0, 0, 0, 256}}};
}

INLINE void expand(PackedBlock& block, int q) {
    block.quad[q & 3] = next_schedule_words(block.quad[q & 3], block.quad[(q + 1) & 3],
                                            block.quad[(q + 2) & 3], block.quad[(q + 3) & 3]);
}

// Compresses one block into each state. sums(lane, q) returns quad q of the block's schedule, with
// the round constants added.
template <u32 N, class Sums> INLINE void compress_sums(PackedState (&states)[N], const Sums& sums) {
    PackedState working[N];
    UNROLL for (u32 lane = 0; lane < N; lane++) { working[lane] = states[lane]; }
    UNROLL for (int q = 0; q < 16; q++) {
        UNROLL for (u32 lane = 0; lane < N; lane++) { four_rounds(working[lane], sums(lane, q)); }
    }
    UNROLL for (u32 lane = 0; lane < N; lane++) {
        states[lane] = {states[lane].first + working[lane].first,
                        states[lane].second + working[lane].second};
    }
}

template <u32 N> INLINE void compress(PackedState (&states)[N], const PackedBlock (&blocks)[N]) {
    PackedBlock w[N];
    UNROLL for (u32 lane = 0; lane < N; lane++) { w[lane] = blocks[lane]; }
    compress_sums(states, [&](u32 lane, int q) __attribute__((always_inline)) {
        if (q >= 4) {
            expand(w[lane], q);
        }
        return w[lane].quad[q & 3] + load(sha256_k + (4L * q));
    });
}

template <u32 N> struct PackedItems {
    PackedState state[N]; // The state before the inner digits' block.
    PackedBlock inner[N];
    PackedBlock next[N];
};

template <u32 N> INLINE PackedItems<N> load_items(const PuzzleConstants* job, u64 first) {
    PackedItems<N> items;
    for (u32 lane = 0; lane < N; lane++) {
        u32 message[32];
        write_item(job, first + lane, 16, true, message);
        items.state[lane] = load_state(job->midstate);
        items.inner[lane] = load_block(message);
        items.next[lane] = load_block(message + 16);
    }
    if (job->inner_word >= 16) {
        compress(items.state, items.inner);
        for (u32 lane = 0; lane < N; lane++) {
            items.inner[lane] = items.next[lane];
        }
    }
    return items;
}

// Returns quad `q` of a block that is zero except for the inner digits, which start in word `at`.
INLINE FourWords inner_quad(const u32* digits, int at, int q) {
    const FourWords words = FourWords{0, 1, 2, 3} + static_cast<u32>(4 * q);
    const auto placed = [&](int i) {
        return FourWords(words == static_cast<u32>(at + i)) & digits[i];
    };
    return placed(0) | placed(1);
}

template <u32 N, bool ForHeader>
INLINE void hash_step(const PuzzleConstants* job, const PackedItems<N>& items, u32 step,
                      const u32* tail, PackedState (&states)[N]) {
    const int at = ForHeader ? 3 : static_cast<int>(job->inner_word % 16);
    PackedBlock blocks[N];
    UNROLL for (u32 lane = 0; lane < N; lane++) {
        states[lane] = items.state[lane];
        blocks[lane] = items.inner[lane];
        UNROLL for (int q = 0; q < (ForHeader ? 1 : 4); q++) {
            blocks[lane].quad[q] |= inner_quad(job->inner[step], at, q);
        }
    }
    compress(states, blocks);
    if (!ForHeader && job->continues != 0) {
        compress(states, items.next);
    }
    for (u32 block = 0; !ForHeader && block < job->tail_blocks; block++) {
        compress_sums(states, [&](u32, int q) { return load(tail + (64L * block) + (4L * q)); });
    }
    if (ForHeader || job->twice != 0) {
        UNROLL for (u32 lane = 0; lane < N; lane++) {
            blocks[lane] = as_block(states[lane]);
            states[lane] = load_state(sha256_initial);
        }
        compress(states, blocks);
    }
}

// A header's early word is known before the last two rounds, which the compiler can then put off.
template <bool ForHeader>
INLINE bool passes(const PuzzleConstants* job, PackedState want, PackedState mask,
                   PackedState state) {
    const FourWords first = ForHeader ? FourWords{} : (state.first ^ want.first) & mask.first;
    if (!is_zero(first | ((state.second ^ want.second) & mask.second))) [[likely]] {
        return false;
    }
    const PackedBlock block = as_block(state);
    u32 digest[8];
    __builtin_memcpy(digest, block.quad, sizeof digest);
    return sha256_passes(job, digest, ForHeader);
}

template <u32 N, bool ForHeader>
void search(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    const auto* job = static_cast<const PuzzleConstants*>(constants);
    const PackedState want = load_state(job->early_want);
    const PackedState mask = load_state(job->early_mask);
    for (u32 item = 0; item < launch.items; item += N) {
        const PackedItems<N> items = load_items<N>(job, launch.first_item + item);
        for (u32 step = 0; step < job->span; step++) {
            PackedState states[N];
            hash_step<N, ForHeader>(job, items, step, static_cast<const u32*>(buffers[0]), states);
            UNROLL for (u32 lane = 0; lane < N; lane++) {
                if (passes<ForHeader>(job, want, mask, states[lane])) {
                    report_hit(launch, hits, ((item + lane) * job->span) + step);
                }
            }
        }
    }
}

template <u32 N> CpuKernel kernel(bool for_header) {
    return {for_header ? search<N, true> : search<N, false>, N};
}

} // namespace

CpuKernel instruction_kernel(bool for_header, unsigned interleave) {
    switch (interleave) {
    case 2: return kernel<2>(for_header);
    case 3: return kernel<3>(for_header);
    default: return kernel<4>(for_header);
    }
}

} // namespace sluice::sha256
